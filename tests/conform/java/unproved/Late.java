// Too large for the search, and the cycle needs a count that no random run reaches.
public class Late {
    static final Object A = new Object(), B = new Object();
    static long count;
    static void step() { synchronized (A) { synchronized (B) { count++; } } }
    static void audit() { synchronized (B) { if (count == 5_000_000_000L) synchronized (A) { } } }
    public static void main(String[] args) {
        new Thread(() -> { while (true) step(); }).start();
        new Thread(() -> { while (true) audit(); }).start();
    }
}
