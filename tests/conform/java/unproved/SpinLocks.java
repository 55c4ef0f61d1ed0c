import java.util.concurrent.atomic.AtomicBoolean;

public class SpinLocks {
    static void both(AtomicBoolean first, AtomicBoolean second) {
        while (!first.compareAndSet(false, true)) { }
        while (!second.compareAndSet(false, true)) { }
        second.set(false);
        first.set(false);
    }
    public static void main(String[] args) {
        AtomicBoolean a = new AtomicBoolean(), b = new AtomicBoolean();
        new Thread(() -> both(a, b)).start();
        both(b, a);
    }
}
