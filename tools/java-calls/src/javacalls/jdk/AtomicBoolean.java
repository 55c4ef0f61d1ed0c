package javacalls.jdk;

public class AtomicBoolean {
    private boolean value;

    public AtomicBoolean() {
    }

    public AtomicBoolean(boolean value) {
        this.value = value;
    }

    public final boolean get() {
        Vm.point(this);
        return value;
    }

    public final void set(boolean next) {
        getAndSet(next);
    }

    public final boolean getAndSet(boolean next) {
        boolean old = get();
        value = next;
        return old;
    }

    public final boolean compareAndSet(boolean expected, boolean next) {
        boolean matches = get() == expected;
        value = matches ? next : value;
        return matches;
    }
}
