package javacalls.jdk;

import java.util.LinkedList;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The common methods. A task without an executor gets a daemon thread of its own. */
public class CompletableFuture<T> extends Promise<T> {
    private final LinkedList<Runnable> dependents = new LinkedList<>();

    private static void runInCommonPool(Runnable task) {
        Vm.assume("the common pool has a thread for each task of a CompletableFuture");
        Thread thread = new Thread(task, "common-pool");
        thread.setDaemon(true);
        thread.start();
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> task) {
        return supplyAsync(task, CompletableFuture::runInCommonPool);
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> task, Executor executor) {
        CompletableFuture<U> future = new CompletableFuture<>();
        executor.execute(() -> future.completeWith(task));
        return future;
    }

    public static CompletableFuture<Void> runAsync(Runnable task) {
        return runAsync(task, CompletableFuture::runInCommonPool);
    }

    public static CompletableFuture<Void> runAsync(Runnable task, Executor executor) {
        return supplyAsync(() -> {
            task.run();
            return null;
        }, executor);
    }

    public static <U> CompletableFuture<U> completedFuture(U value) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.complete(value);
        return future;
    }

    public static CompletableFuture<Void> allOf(CompletableFuture<?>[] futures) {
        CompletableFuture<Void> all = completedFuture(null);
        for (CompletableFuture<?> future : futures) {
            CompletableFuture<Void> before = all;
            CompletableFuture<Void> both = new CompletableFuture<>();
            before.whenSettled(
                ()
                    -> future.whenSettled(
                        () -> both.finish(null, before.failure != null ? before.failure : future.failure)));
            all = both;
        }
        return all;
    }

    private void completeWith(Supplier<? extends T> task) {
        T value;
        try {
            value = task.get();
        } catch (Throwable thrown) {
            finish(null, thrown instanceof CompletionException ? thrown.getCause() : thrown);
            return;
        }
        finish(value, null);
    }

    private boolean finish(T value, Throwable thrown) {
        boolean isFirst = settle(value, thrown);
        while (!dependents.isEmpty()) {
            dependents.pollLast().run();
        }
        return isFirst;
    }

    private void whenSettled(Runnable action) {
        if (super.isDone()) {
            action.run();
        } else {
            dependents.add(action);
        }
    }

    public boolean complete(T value) {
        return finish(value, null);
    }

    public boolean completeExceptionally(Throwable thrown) {
        return finish(null, thrown);
    }

    @Override
    public boolean cancel(boolean interrupts) {
        return finish(null, new CancellationException());
    }

    public T join() {
        Vm.point(this);
        Vm.note(this, "Future.get");
        while (!isSettled) {
            Vm.block(Vm.RESULT, this, null, false);
        }
        return outcome();
    }

    private T outcome() {
        if (failure != null) {
            throw failure instanceof CancellationException cancelled ? cancelled : new CompletionException("", failure);
        }
        return result;
    }

    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> function, Executor executor) {
        CompletableFuture<U> next = new CompletableFuture<>();
        whenSettled(() -> executor.execute(() -> next.completeWith(() -> function.apply(outcome()))));
        return next;
    }

    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> function) {
        return thenApplyAsync(function, CompletableFuture::runInCommonPool);
    }

    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> function) {
        return thenApplyAsync(function, Runnable::run);
    }

    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return thenApply(value -> {
            action.accept(value);
            return null;
        });
    }

    public CompletableFuture<Void> thenRun(Runnable action) {
        return thenAccept(value -> action.run());
    }
}
