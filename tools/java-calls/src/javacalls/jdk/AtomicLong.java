package javacalls.jdk;

import java.util.function.LongUnaryOperator;

@SuppressWarnings("serial")
public class AtomicLong extends Number {
    private long value;

    public AtomicLong() {
    }

    public AtomicLong(long value) {
        this.value = value;
    }

    public final long get() {
        Vm.point(this);
        return value;
    }

    public final void set(long next) {
        getAndSet(next);
    }

    public final long getAndSet(long next) {
        long old = get();
        value = next;
        return old;
    }

    public final boolean compareAndSet(long expected, long next) {
        boolean matches = get() == expected;
        value = matches ? next : value;
        return matches;
    }

    public final long getAndAdd(long change) {
        long old = get();
        value = Vm.widen(old + change);
        return old;
    }

    public final long addAndGet(long change) {
        getAndAdd(change);
        return value;
    }

    public final long getAndIncrement() {
        return getAndAdd(1);
    }

    public final long getAndDecrement() {
        return getAndAdd(-1);
    }

    public final long incrementAndGet() {
        return addAndGet(1);
    }

    public final long decrementAndGet() {
        return addAndGet(-1);
    }

    public final long updateAndGet(LongUnaryOperator update) {
        while (true) {
            long old = get();
            long next = update.applyAsLong(old);
            if (compareAndSet(old, next)) {
                return next;
            }
        }
    }

    @Override
    public int intValue() {
        return (int)get();
    }

    @Override
    public long longValue() {
        return get();
    }

    @Override
    public float floatValue() {
        return get();
    }

    @Override
    public double doubleValue() {
        return get();
    }

    @Override
    public String toString() {
        return String.valueOf(get());
    }
}
