package javacalls.jdk;

import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** With a thread for each task, delays do not matter. More tasks leave the answer unproved. */
public class ScheduledThreadPoolExecutor extends ThreadPoolExecutor implements ScheduledExecutorService {
    private final int size;
    private int scheduled;

    public ScheduledThreadPoolExecutor(int size) {
        this(size, null);
    }

    public ScheduledThreadPoolExecutor(int size, ThreadFactory factory) {
        super(size, size, 0, null, new LinkedBlockingQueue<>(), factory);
        this.size = size;
    }

    private static class Task<V> extends FutureTask<V> implements ScheduledFuture<V> {
        Task(Callable<V> task) {
            super(task);
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return Vm.anyLong();
        }

        @Override
        public int compareTo(Delayed other) {
            return Vm.anyInt();
        }
    }

    @Override
    public void execute(Runnable task) {
        Vm.point(this);
        if (scheduled >= size) {
            Vm.skip("a scheduled pool has more tasks than threads, and their order depends on time");
        } else {
            ++scheduled;
        }
        super.execute(task);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task, null), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        Thread.assumeAnyTiming();
        Task<V> task = new Task<>(callable);
        execute(task);
        return task;
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable body, long delay, long period, TimeUnit unit) {
        Thread.assumeAnyTiming();
        Promise<?>[] self = new Promise<?>[ 1 ];
        Task<Object> task = new Task<>(() -> {
            while (!isShutdown() && !self[0].isSettled) {
                body.run();
            }
            return self[0].cancel(false);
        });
        self[0] = task;
        execute(task);
        return task;
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable body, long delay, long pause, TimeUnit unit) {
        return scheduleAtFixedRate(body, delay, pause, unit);
    }
}
