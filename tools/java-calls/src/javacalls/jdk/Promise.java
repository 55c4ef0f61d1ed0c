package javacalls.jdk;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What all futures here have in common. */
public abstract class Promise<V> implements Future<V> {
    boolean isSettled;
    V result;
    Throwable failure;
    /** The only thread that will settle it, if that is known. */
    Thread runner;

    /** Returns false if it was settled before. */
    final boolean settle(V value, Throwable thrown) {
        Vm.point(this);
        if (isSettled) {
            return false;
        }
        isSettled = true;
        result = value;
        failure = thrown;
        Vm.record("completes", this);
        Vm.note(this, "Future.complete");
        return true;
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        Vm.point(this);
        Vm.note(this, "Future.get");
        while (!isSettled) {
            Thread.throwIfInterrupted();
            Vm.block(Vm.RESULT, this, runner, true);
        }
        return report();
    }

    @Override
    public V get(long time, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Thread.assumeAnyTiming();
        if (!isDone()) {
            Thread.throwIfInterrupted();
            throw new TimeoutException();
        }
        return report();
    }

    private V report() throws ExecutionException {
        if (failure instanceof CancellationException cancelled) {
            throw cancelled;
        }
        if (failure != null) {
            throw new ExecutionException("", failure);
        }
        return result;
    }

    @Override
    public boolean cancel(boolean interrupts) {
        return settle(null, new CancellationException());
    }

    @Override
    public boolean isCancelled() {
        return isDone() && failure instanceof CancellationException;
    }

    @Override
    public boolean isDone() {
        Vm.point(this);
        return isSettled;
    }
}
