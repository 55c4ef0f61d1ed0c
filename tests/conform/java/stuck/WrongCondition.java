import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class WrongCondition {
    final Lock lock = new ReentrantLock();
    final Condition ready = lock.newCondition(), other = lock.newCondition();
    boolean isReady;
    void await() { lock.lock(); try { while (!isReady) ready.awaitUninterruptibly(); } finally { lock.unlock(); } }
    void open() { lock.lock(); try { isReady = true; other.signalAll(); } finally { lock.unlock(); } }
    public static void main(String[] args) throws Exception {
        while (true) {
            WrongCondition gate = new WrongCondition();
            Thread opener = new Thread(gate::open);
            opener.start();
            gate.await();
            opener.join();
        }
    }
}
