public class Interrupted {
    public static void main(String[] args) throws Exception {
        Object never = new Object();
        Thread sleeper = new Thread(() -> { synchronized (never) { try { never.wait(); } catch (InterruptedException e) { } } });
        sleeper.start();
        sleeper.interrupt();
        sleeper.join();
    }
}
