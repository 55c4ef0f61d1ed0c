// The threads are daemons, and main is over without waiting for them.
public class Daemons {
    static void both(Object first, Object second) {
        Thread thread = new Thread(() -> { while (true) synchronized (first) { synchronized (second) { } } });
        thread.setDaemon(true);
        thread.start();
    }
    public static void main(String[] args) throws Exception {
        Object a = new Object(), b = new Object();
        both(a, b);
        both(b, a);
        Thread.sleep(10);
    }
}
