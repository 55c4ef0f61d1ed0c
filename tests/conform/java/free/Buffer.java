import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class Buffer {
    final Lock lock = new ReentrantLock();
    final Condition notFull = lock.newCondition(), notEmpty = lock.newCondition();
    int count;
    void put() {
        lock.lock();
        try { while (count == 2) notFull.awaitUninterruptibly(); count++; notEmpty.signal(); } finally { lock.unlock(); }
    }
    void take() {
        lock.lock();
        try { while (count == 0) notEmpty.awaitUninterruptibly(); count--; notFull.signal(); } finally { lock.unlock(); }
    }
    public static void main(String[] args) {
        Buffer buffer = new Buffer();
        new Thread(() -> { while (true) buffer.put(); }).start();
        new Thread(() -> { while (true) buffer.take(); }).start();
    }
}
