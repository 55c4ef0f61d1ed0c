package javacalls.jdk;

@SuppressWarnings("serial")
public class LongAdder extends AtomicLong {
    public void add(long change) {
        getAndAdd(change);
    }

    public void increment() {
        getAndAdd(1);
    }

    public void decrement() {
        getAndAdd(-1);
    }

    public long sum() {
        return get();
    }
}
