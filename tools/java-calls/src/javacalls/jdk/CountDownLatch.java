package javacalls.jdk;

import java.util.concurrent.TimeUnit;

public class CountDownLatch {
    private int count;

    public CountDownLatch(int count) {
        this.count = count;
        Vm.noteLevel(this, count);
    }

    public void await() throws InterruptedException {
        Vm.point(this);
        Thread.throwIfInterrupted();
        Vm.note(this, "Latch.await");
        while (count > 0) {
            Thread.await(Vm.LATCH, this, null);
        }
    }

    public boolean await(long time, TimeUnit unit) throws InterruptedException {
        Thread.assumeAnyTiming();
        boolean isOpen = getCount() == 0;
        Thread.throwIfInterrupted();
        return isOpen;
    }

    public void countDown() {
        Vm.pointIf(Vm.PERMIT_PROBES);
        count -= count > 0 ? 1 : 0;
        Vm.record("counts down", this);
        Vm.note(this, "Latch.countDown");
        Vm.enabled();
    }

    public long getCount() {
        Vm.uses(Vm.PERMIT_PROBES);
        Vm.point(this);
        return count;
    }
}
