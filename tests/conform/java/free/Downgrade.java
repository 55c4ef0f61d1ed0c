import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class Downgrade {
    public static void main(String[] args) {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        Runnable work = () -> {
            lock.writeLock().lock();
            lock.readLock().lock();
            lock.writeLock().unlock();
            lock.readLock().unlock();
        };
        new Thread(work).start();
        new Thread(work).start();
    }
}
