package javacalls.jdk;

import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** A lock that one thread can hold, many times over. Fairness changes nothing, since any thread may come first. */
public abstract class OwnedLock implements Lock {
    Thread owner;
    int holds;

    /** What the trace calls it. */
    Object identity() {
        return this;
    }

    boolean isFree() {
        return owner == null;
    }

    void block(boolean isInterruptible) {
        Vm.block(Vm.LOCK, this, owner, isInterruptible);
    }

    /** The thread starts or stops to wait. */
    void queue(boolean waits) {
    }

    @Override
    public void lock() {
        if (owner != Vm.currentThread()) {
            Vm.point(this);
            Vm.note(identity(), "Lock.lock");
            while (!isFree()) {
                queue(true);
                block(false);
            }
            queue(false);
        }
        take(1);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        Vm.point(this);
        if (owner != Vm.currentThread() && !Vm.currentThread().isInterrupted) {
            Vm.note(identity(), "Lock.lock");
        }
        while (owner != Vm.currentThread() && !isFree() && !Vm.currentThread().isInterrupted) {
            queue(true);
            block(true);
        }
        queue(false);
        Thread.throwIfInterrupted();
        take(1);
    }

    @Override
    public boolean tryLock() {
        probe();
        return takeIfFree();
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        Thread.assumeAnyTiming();
        probe();
        Thread.throwIfInterrupted();
        return takeIfFree();
    }

    private boolean takeIfFree() {
        if (owner != Vm.currentThread()) {
            Vm.note(identity(), isFree() ? "Lock.tryLock:true" : "Lock.tryLock:false");
        }
        if (owner != Vm.currentThread() && !isFree()) {
            Vm.record("fails to lock", identity());
            return false;
        }
        take(1);
        return true;
    }

    private void take(int count) {
        if (holds == 0) {
            owner = Vm.currentThread();
            Vm.acquired(identity(), false);
        }
        holds += count;
    }

    @Override
    public void unlock() {
        requireOwner();
        if (holds == 1) {
            Vm.note(identity(), "Lock.unlock");
            release();
        } else {
            --holds;
        }
    }

    private void release() {
        Vm.pointIf(Vm.LOCK_PROBES);
        holds = 0;
        owner = null;
        Vm.released(identity(), false);
    }

    private void requireOwner() {
        if (owner != Vm.currentThread()) {
            throw new IllegalMonitorStateException();
        }
    }

    final void probe() {
        Vm.uses(Vm.LOCK_PROBES);
        Vm.point(this);
    }

    public boolean isHeldByCurrentThread() {
        return owner == Vm.currentThread();
    }

    public int getHoldCount() {
        return owner == Vm.currentThread() ? holds : 0;
    }

    @Override
    public Condition newCondition() {
        return new Waiters();
    }

    /** A signal wakes the thread that has waited longest. */
    private final class Waiters implements Condition {
        private Thread[] queue = {};

        /** Returns whether it was signalled. */
        private boolean await(boolean isInterruptible, boolean hasTimeout) {
            Thread self = Vm.currentThread();
            queue = Queues.with(queue, self);
            self.waitsOn = this;
            self.hasTimeout = hasTimeout;
            self.isInterruptible = isInterruptible;
            Vm.record("waits on", this);
            Vm.noteFor(identity(), "Lock.wait", this);
            Vm.note(identity(), hasTimeout ? "Lock.timeout" : "Lock.resume");
            int count = holds;
            release();
            Vm.point(this);
            while (true) {
                if (self.waitsOn != null && !hasTimeout && !(isInterruptible && self.isInterrupted)) {
                    Vm.block(Vm.SIGNAL, this, null, true);
                } else if (!isFree()) {
                    block(false);
                } else {
                    break;
                }
            }
            take(count);
            boolean wasSignalled = self.waitsOn == null;
            queue = Queues.without(queue, self);
            self.waitsOn = null;
            self.hasTimeout = self.isInterruptible = false;
            return wasSignalled;
        }

        private boolean awaitInterruptibly(boolean hasTimeout) throws InterruptedException {
            Vm.assume("a thread wakes from a wait only for a reason");
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            requireOwner();
            if (hasTimeout) {
                Thread.assumeAnyTiming();
            }
            if (await(true, hasTimeout)) {
                return true;
            }
            Thread.throwIfInterrupted();
            return false;
        }

        @Override
        public void await() throws InterruptedException {
            awaitInterruptibly(false);
        }

        @Override
        public void awaitUninterruptibly() {
            requireOwner();
            await(false, false);
        }

        @Override
        public long awaitNanos(long nanos) throws InterruptedException {
            return awaitInterruptibly(true) && Vm.choose(2) == 0 ? nanos : 0;
        }

        @Override
        public boolean await(long time, TimeUnit unit) throws InterruptedException {
            return awaitInterruptibly(true);
        }

        @Override
        public boolean awaitUntil(Date deadline) throws InterruptedException {
            return awaitInterruptibly(true);
        }

        @Override
        public void signal() {
            wake(false);
        }

        @Override
        public void signalAll() {
            wake(true);
        }

        private void wake(boolean all) {
            requireOwner();
            Vm.pointIf(Vm.INTERRUPTS);
            Vm.record(queue.length == 0 ? "signals nobody on" : all ? "signals all on" : "signals one thread on", this);
            Vm.noteFor(identity(), all ? "Lock.notifyAll" : "Lock.notify", this);
            for (Thread waiter : queue) {
                // One whose time is up, or that is interrupted, may have left the queue already.
                if (!(waiter.hasTimeout || (waiter.isInterruptible && waiter.isInterrupted)) || Vm.choose(2) == 0) {
                    queue = Queues.without(queue, waiter);
                    waiter.waitsOn = null;
                    if (!all) {
                        return;
                    }
                }
            }
        }
    }
}
