package javacalls.jdk;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

public class Exchanger<V> {
    private static final class Offer<V> {
        V item;
        boolean isMet;
    }

    private Offer<V> waiting;

    public V exchange(V item) throws InterruptedException {
        return meet(item, false).item;
    }

    public V exchange(V item, long time, TimeUnit unit) throws InterruptedException, TimeoutException {
        Thread.assumeAnyTiming();
        Offer<V> got = meet(item, true);
        if (!got.isMet) {
            throw new TimeoutException();
        }
        return got.item;
    }

    private Offer<V> meet(V item, boolean hasTimeout) throws InterruptedException {
        Vm.point(this);
        Thread.throwIfInterrupted();
        Offer<V> mine = new Offer<>();
        if (waiting != null) {
            mine.item = waiting.item;
            waiting.item = item;
            mine.isMet = waiting.isMet = true;
            waiting = null;
            Vm.record("meets another thread at", this);
            return mine;
        }
        mine.item = item;
        waiting = mine;
        Vm.point(this);
        while (!mine.isMet && !hasTimeout && !Vm.currentThread().isInterrupted) {
            Vm.block(Vm.BARRIER, this, null, true);
        }
        if (!mine.isMet) {
            waiting = null;
            Thread.throwIfInterrupted();
        }
        return mine;
    }
}
