import java.util.concurrent.Semaphore;

// The program ends whether or not its threads have deadlocked.
public class Watchdog {
    static void both(Semaphore first, Semaphore second) {
        first.acquireUninterruptibly();
        second.acquireUninterruptibly();
        second.release();
        first.release();
    }
    public static void main(String[] args) throws Exception {
        Semaphore a = new Semaphore(1), b = new Semaphore(1);
        new Thread(() -> both(a, b)).start();
        new Thread(() -> both(b, a)).start();
        Thread.sleep(1000);
        System.exit(0);
    }
}
