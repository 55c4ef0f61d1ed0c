package shop;

public class Scanner extends Machine {
    public String scan(String original) {
        return "a copy of " + original;
    }
}
