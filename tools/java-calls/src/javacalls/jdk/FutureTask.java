package javacalls.jdk;

import java.util.concurrent.Callable;
import java.util.concurrent.RunnableFuture;

public class FutureTask<V> extends Promise<V> implements RunnableFuture<V> {
    private Callable<V> task;

    public FutureTask(Callable<V> task) {
        this.task = task;
    }

    public FutureTask(Runnable task, V result) {
        this(Executors.callable(task, result));
    }

    @Override
    public void run() {
        // Only a cancellation or a second caller could come between.
        Vm.pointIf(Vm.INTERRUPTS);
        if (isSettled || runner != null) {
            return;
        }
        runner = Vm.currentThread();
        try {
            set(task.call());
        } catch (Throwable thrown) {
            setException(thrown);
        }
        task = null;
        runner = null;
    }

    protected void set(V result) {
        if (settle(result, null)) {
            done();
        }
    }

    protected void setException(Throwable thrown) {
        if (settle(null, thrown)) {
            done();
        }
    }

    @Override
    public boolean cancel(boolean interrupts) {
        Vm.uses(Vm.INTERRUPTS);
        if (!super.cancel(interrupts)) {
            return false;
        }
        if (interrupts && runner != null) {
            runner.isInterrupted = true;
        }
        done();
        return true;
    }

    protected void done() {
    }
}
