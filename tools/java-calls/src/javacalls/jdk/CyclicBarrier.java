package javacalls.jdk;

import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

public class CyclicBarrier {
    private static final class Generation {
        int arrived;
        boolean isOver;
        boolean isBroken;
    }

    private final int parties;
    private final Runnable action;
    private Generation current = new Generation();
    /** The thread that is running the action, during which no other can arrive. */
    private Thread last;

    public CyclicBarrier(int parties) {
        this(parties, null);
    }

    public CyclicBarrier(int parties, Runnable action) {
        this.parties = parties;
        this.action = action;
        Vm.noteLevel(this, parties);
    }

    public int await() throws InterruptedException, BrokenBarrierException {
        return arrive(false);
    }

    public int await(long time, TimeUnit unit) throws InterruptedException, BrokenBarrierException, TimeoutException {
        Thread.assumeAnyTiming();
        int index = arrive(true);
        if (index < 0) {
            throw new TimeoutException();
        }
        return index;
    }

    private void enter() {
        Vm.point(this);
        while (last != null && last != Vm.currentThread()) {
            Vm.block(Vm.LOCK, this, last, false);
        }
    }

    /** Returns -1 if the time is up. */
    private int arrive(boolean hasTimeout) throws InterruptedException, BrokenBarrierException {
        enter();
        Generation mine = current;
        Thread self = Vm.currentThread();
        int index = mine.isBroken ? 0 : parties - ++mine.arrived;
        Vm.record("arrives at", this);
        Vm.note(this, "Barrier.arrive");
        Vm.note(this, "Barrier.leave");
        if (index == 0 && !mine.isBroken && !self.isInterrupted) {
            trip(mine);
            return 0;
        }
        if (hasTimeout) {
            enter();
        }
        while (!mine.isOver && !mine.isBroken && (last != null || !(hasTimeout || self.isInterrupted))) {
            Vm.block(Vm.BARRIER, this, null, true);
        }
        if (mine.isBroken) {
            throw new BrokenBarrierException();
        }
        if (!mine.isOver) {
            mine.isBroken = true;
            Thread.throwIfInterrupted();
            return -1;
        }
        return index;
    }

    private void trip(Generation mine) {
        last = Vm.currentThread();
        try {
            if (action != null) {
                action.run();
            }
            mine.isOver = true;
            current = new Generation();
        } finally {
            mine.isBroken = !mine.isOver;
            last = null;
            Vm.enabled();
        }
    }

    public void reset() {
        enter();
        current.isBroken = true;
        current = new Generation();
    }

    public boolean isBroken() {
        enter();
        return current.isBroken;
    }

    public int getNumberWaiting() {
        enter();
        return current.isBroken ? 0 : current.arrived;
    }

    public int getParties() {
        return parties;
    }
}
