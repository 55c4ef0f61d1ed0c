package javacalls.jdk;

public class ReentrantLock extends OwnedLock {
    private final boolean isFair;

    public ReentrantLock() {
        this(false);
    }

    public ReentrantLock(boolean isFair) {
        this.isFair = isFair;
    }

    public final boolean isFair() {
        return isFair;
    }

    public boolean isLocked() {
        probe();
        return owner != null;
    }

    public final int getQueueLength() {
        return Vm.anyInt();
    }

    public final boolean hasQueuedThreads() {
        return Vm.anyInt() > 0;
    }
}
