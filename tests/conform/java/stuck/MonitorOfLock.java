import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

// A lock's monitor does not exclude the lock's holder.
public class MonitorOfLock {
    static final ReentrantLock LOCK = new ReentrantLock();
    static volatile boolean inside, done;
    public static void main(String[] args) {
        new Thread(() -> { while (!done) synchronized (LOCK) { inside = true; inside = false; } }).start();
        while (!done) { LOCK.lock(); done = inside; LOCK.unlock(); }
        new Semaphore(0).acquireUninterruptibly();
    }
}
