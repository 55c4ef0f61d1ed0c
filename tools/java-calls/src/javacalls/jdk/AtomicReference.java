package javacalls.jdk;

import java.util.function.UnaryOperator;

public class AtomicReference<V> {
    private V value;

    public AtomicReference() {
    }

    public AtomicReference(V value) {
        this.value = value;
    }

    public final V get() {
        Vm.point(this);
        return value;
    }

    public final void set(V next) {
        getAndSet(next);
    }

    public final V getAndSet(V next) {
        V old = get();
        value = next;
        return old;
    }

    public final boolean compareAndSet(V expected, V next) {
        boolean matches = get() == expected;
        value = matches ? next : value;
        return matches;
    }

    public final V updateAndGet(UnaryOperator<V> update) {
        while (true) {
            V old = get();
            V next = update.apply(old);
            if (compareAndSet(old, next)) {
                return next;
            }
        }
    }
}
