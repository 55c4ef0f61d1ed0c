public class Argument {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) Thread.currentThread().join();
    }
}
