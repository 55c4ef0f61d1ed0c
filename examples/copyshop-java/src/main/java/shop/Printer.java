package shop;

public class Printer extends Machine {
    public void print(String page) {
        System.out.println(page);
    }
}
