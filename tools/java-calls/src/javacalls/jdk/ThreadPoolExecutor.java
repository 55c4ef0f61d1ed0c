package javacalls.jdk;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** A worker beyond the core ends as soon as it has nothing to do. */
public class ThreadPoolExecutor extends AbstractExecutorService {
    private final int core;
    private final int most;
    private final BlockingQueue<Runnable> queue;
    private final ThreadFactory factory;
    private Thread[] workers = {};
    private boolean isShutDown;
    private boolean isStopped;
    private boolean isUnjoined;

    public ThreadPoolExecutor(int core, int most, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
        this(core, most, keepAlive, unit, queue, null);
    }

    public ThreadPoolExecutor(int core, int most, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue,
                              ThreadFactory factory) {
        this.core = core;
        this.most = most;
        this.queue = queue;
        this.factory = factory;
        Vm.noteLevel(this, queue instanceof SynchronousQueue<?> ? most : Math.max(core, 1));
    }

    /** In a model, each task is a thread that needs one of the pool's places. */
    private final class Job implements Runnable {
        private final Runnable task;

        Job(Runnable task) {
            this.task = task;
            Vm.note(this, "Life.start");
        }

        @Override
        public void run() {
            Vm.noteBegin(this);
            Vm.note(ThreadPoolExecutor.this, "Pool.enter");
            try {
                task.run();
            } finally {
                Vm.note(ThreadPoolExecutor.this, "Pool.leave");
                Vm.noteEnd();
            }
        }
    }

    @Override
    public void execute(Runnable given) {
        Vm.grows();
        Vm.point(this);
        Runnable task = Vm.isRecording() ? new Job(given) : given;
        if (!isShutDown && workers.length < core) {
            addWorker(task);
        } else if (!isShutDown && queue.offer(task)) {
            if (workers.length == 0) {
                addWorker(null);
            }
        } else if (!isShutDown && workers.length < most) {
            addWorker(task);
        } else {
            throw new RejectedExecutionException();
        }
    }

    private void addWorker(Runnable first) {
        Runnable[] box = {first};
        Runnable work = () -> work(box);
        Vm.indivisible(1);
        Thread worker = factory == null ? new Thread(work) : (Thread)(Object)factory.newThread(work);
        if (factory == null) {
            worker.setDaemon(false);
        }
        worker.isWorker = true;
        workers = Queues.with(workers, worker);
        Vm.unjoined(isUnjoined ? 0 : 1);
        isUnjoined = true;
        worker.start();
        Vm.indivisible(-1);
    }

    private void work(Runnable[] first) {
        Thread self = Vm.currentThread();
        Runnable task = first[0];
        first[0] = null;
        try {
            while (task != null || (task = nextTask()) != null) {
                beforeExecute(self, task);
                task.run();
                afterExecute(task, null);
                task = null;
            }
        } catch (RuntimeException | Error thrown) {
            afterExecute(task, thrown);
            Vm.point(this);
            workers = Queues.without(workers, self);
            if (!isStopped) {
                addWorker(null);
            }
            throw thrown;
        }
        workers = Queues.without(workers, self);
    }

    private Runnable nextTask() {
        Vm.point(this);
        while (queue.isEmpty() && !isShutDown && workers.length <= core) {
            Vm.block(Vm.TASK, this, null, false);
        }
        Vm.currentThread().isInterrupted = false;
        return isStopped ? null : queue.poll();
    }

    protected void beforeExecute(Thread thread, Runnable task) {
    }

    protected void afterExecute(Runnable task, Throwable thrown) {
    }

    @Override
    public void shutdown() {
        Vm.point(this);
        isShutDown = true;
    }

    @Override
    public List<Runnable> shutdownNow() {
        Vm.uses(Vm.INTERRUPTS);
        Vm.point(this);
        isShutDown = isStopped = true;
        for (Thread worker : workers) {
            worker.isInterrupted = true;
        }
        List<Runnable> dropped = new ArrayList<>();
        queue.drainTo(dropped);
        return dropped;
    }

    @Override
    public boolean isShutdown() {
        Vm.point(this);
        return isShutDown;
    }

    @Override
    public boolean isTerminated() {
        Vm.point(this);
        return hasEnded();
    }

    private boolean hasEnded() {
        boolean ended = isShutDown && workers.length == 0;
        if (ended && isUnjoined) {
            isUnjoined = false;
            Vm.unjoined(-1);
        }
        return ended;
    }

    @Override
    public boolean awaitTermination(long time, TimeUnit unit) throws InterruptedException {
        if (Vm.isKnown(time) && time == Long.MAX_VALUE) {
            awaitEnd();
        }
        Thread.assumeAnyTiming();
        if (isTerminated()) {
            return true;
        }
        Thread.throwIfInterrupted();
        return false;
    }

    private void awaitEnd() throws InterruptedException {
        Vm.point(this);
        while (!hasEnded()) {
            Thread.throwIfInterrupted();
            Vm.block(Vm.END, this, workers, true);
        }
    }

    public void close() {
        shutdown();
        try {
            awaitEnd();
        } catch (InterruptedException interrupted) {
            Vm.lose("an interrupt in ExecutorService.close is not modelled");
        }
    }

    public BlockingQueue<Runnable> getQueue() {
        return queue;
    }

    public int getActiveCount() {
        return Vm.anyInt();
    }

    public int getPoolSize() {
        return Vm.anyInt();
    }
}
