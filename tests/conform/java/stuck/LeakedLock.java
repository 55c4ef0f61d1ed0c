import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class LeakedLock {
    static final Lock LOCK = new ReentrantLock();
    static void work(String text) { LOCK.lock(); Integer.parseInt(text); LOCK.unlock(); }
    public static void main(String[] args) throws Exception {
        Thread first = new Thread(() -> { try { work("x"); } catch (NumberFormatException e) { } });
        first.start();
        first.join();
        work("1");
    }
}
