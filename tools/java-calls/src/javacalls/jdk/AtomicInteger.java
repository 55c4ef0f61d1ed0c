package javacalls.jdk;

import java.util.function.IntUnaryOperator;

@SuppressWarnings("serial")
public class AtomicInteger extends Number {
    private int value;

    public AtomicInteger() {
    }

    public AtomicInteger(int value) {
        this.value = value;
    }

    public final int get() {
        Vm.point(this);
        return value;
    }

    public final void set(int next) {
        getAndSet(next);
    }

    public final int getAndSet(int next) {
        int old = get();
        value = next;
        return old;
    }

    public final boolean compareAndSet(int expected, int next) {
        boolean matches = get() == expected;
        value = matches ? next : value;
        return matches;
    }

    public final int getAndAdd(int change) {
        int old = get();
        value = Vm.widen(old + change);
        return old;
    }

    public final int addAndGet(int change) {
        getAndAdd(change);
        return value;
    }

    public final int getAndIncrement() {
        return getAndAdd(1);
    }

    public final int getAndDecrement() {
        return getAndAdd(-1);
    }

    public final int incrementAndGet() {
        return addAndGet(1);
    }

    public final int decrementAndGet() {
        return addAndGet(-1);
    }

    public final int updateAndGet(IntUnaryOperator update) {
        while (true) {
            int old = get();
            int next = update.applyAsInt(old);
            if (compareAndSet(old, next)) {
                return next;
            }
        }
    }

    @Override
    public int intValue() {
        return get();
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
