package javacalls.jdk;

import java.util.concurrent.TimeUnit;

public class Semaphore {
    private final boolean isFair;
    private int permits;
    /** The head keeps the others waiting. That shows only once some thread wants several permits. */
    private Thread[] queue = {};

    public Semaphore(int permits) {
        this(permits, false);
    }

    public Semaphore(int permits, boolean isFair) {
        this.permits = permits;
        this.isFair = isFair;
        Vm.noteLevel(this, permits);
    }

    public void acquire() throws InterruptedException {
        acquire(1);
    }

    public void acquire(int count) throws InterruptedException {
        if (!take(count, true)) {
            Thread.throwIfInterrupted();
        }
    }

    public void acquireUninterruptibly() {
        take(1, false);
    }

    public void acquireUninterruptibly(int count) {
        take(count, false);
    }

    /** Returns false if it was interrupted. */
    private boolean take(int count, boolean isInterruptible) {
        Thread self = Vm.currentThread();
        if (count > 1) {
            Vm.uses(Vm.PERMIT_PROBES);
        }
        Vm.point(this);
        Vm.noteCount(this, "Semaphore.acquire", count);
        boolean isQueued = (permits < count && count > 1) || (queue.length > 0 && (isFair || permits < count));
        if (isQueued) {
            queue = Queues.with(queue, self);
        }
        while ((permits < count || (isQueued && queue[0] != self)) && !(isInterruptible && self.isInterrupted)) {
            Vm.block(Vm.PERMIT, this, null, isInterruptible);
        }
        queue = Queues.without(queue, self);
        return !(isInterruptible && self.isInterrupted) && takeIfThere(count);
    }

    private boolean takeIfThere(int count) {
        if (permits < count) {
            return false;
        }
        permits -= count;
        Vm.record("acquires", this);
        return true;
    }

    public boolean tryAcquire() {
        return tryAcquire(1);
    }

    public boolean tryAcquire(int count) {
        availablePermits();
        return tried(count, takeIfThere(count));
    }

    public boolean tryAcquire(long time, TimeUnit unit) throws InterruptedException {
        return tryAcquire(1, time, unit);
    }

    public boolean tryAcquire(int count, long time, TimeUnit unit) throws InterruptedException {
        Thread.assumeAnyTiming();
        availablePermits();
        Thread.throwIfInterrupted();
        return tried(count, !(isFair && queue.length > 0) && takeIfThere(count));
    }

    private boolean tried(int count, boolean succeeded) {
        if (count == 1) {
            Vm.note(this, succeeded ? "Semaphore.tryAcquire:true" : "Semaphore.tryAcquire:false");
        } else if (succeeded) {
            Vm.noteCount(this, "Semaphore.acquire", count);
        }
        return succeeded;
    }

    public void release() {
        release(1);
    }

    public void release(int count) {
        Vm.pointIf(Vm.PERMIT_PROBES | Vm.INTERRUPTS);
        permits += count;
        Vm.record("releases", this);
        Vm.noteCount(this, "Semaphore.release", count);
        Vm.noteLevel(this, permits);
        Vm.enabled();
    }

    public int availablePermits() {
        Vm.uses(Vm.PERMIT_PROBES);
        Vm.point(this);
        return permits;
    }

    public int drainPermits() {
        int count = availablePermits();
        permits = 0;
        return count;
    }

    public final int getQueueLength() {
        return Vm.anyInt();
    }
}
