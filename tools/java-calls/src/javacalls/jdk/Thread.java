package javacalls.jdk;

import java.lang.Thread.UncaughtExceptionHandler;
import java.time.Duration;

public class Thread implements Runnable {
    private static final int NEW = 0;
    private static final int ALIVE = 1;
    private static final int ENDED = 2;
    private static UncaughtExceptionHandler defaultHandler;

    /** The monitor or the condition in whose wait set it is. */
    Object waitsOn;
    boolean hasTimeout;
    boolean isInterruptible;
    boolean isInterrupted;
    boolean hasPermit;
    /** Pairs of a `ThreadLocal` and its value. */
    Object[] locals;
    /** A pool answers for the ends of its workers. */
    boolean isWorker;
    private Runnable target;
    private String name;
    private boolean isDaemon;
    private boolean isJoined;
    private int phase;
    private Thread starter;
    private UncaughtExceptionHandler handler;

    public Thread() {
        this(null, null, null);
    }

    public Thread(Runnable target) {
        this(null, target, null);
    }

    public Thread(String name) {
        this(null, null, name);
    }

    public Thread(Runnable target, String name) {
        this(null, target, name);
    }

    public Thread(ThreadGroup group, Runnable target) {
        this(group, target, null);
    }

    public Thread(ThreadGroup group, String name) {
        this(group, null, name);
    }

    public Thread(ThreadGroup group, Runnable target, String name, long stackSize) {
        this(group, target, name);
    }

    public Thread(ThreadGroup group, Runnable target, String name) {
        this.target = target;
        this.name = name == null && Vm.isSampling() ? "Thread-" + Vm.threadNumber() : name;
        isDaemon = Vm.currentThread().isDaemon;
    }

    final void beMain(Runnable program) {
        target = program;
        name = "main";
        phase = ALIVE;
    }

    /** The whole life of a thread. */
    static void live(Thread self) {
        if (!self.isWorker) {
            Vm.noteBegin(self);
        }
        try {
            self.run();
        } catch (Throwable thrown) {
            Vm.record("ends with an uncaught", thrown);
            UncaughtExceptionHandler chosen = self.handler != null ? self.handler : defaultHandler;
            try {
                if (chosen != null) {
                    chosen.uncaughtException((java.lang.Thread)(Object)self, thrown);
                }
            } catch (Throwable again) {
                Vm.record("ignores", again);
            }
        }
        // With the last thread that is no daemon, the JVM ends.
        Vm.pointIf(Vm.THREAD_PROBES | (self.isDaemon ? 0 : Vm.DAEMONS));
        // The JVM wakes those who wait on a thread when it ends.
        if (Vm.ownerOf(self) != null || Replacements.hasWaiter(self)) {
            synchronized (self) {
                self.notifyAll();
            }
        }
        Vm.noteEnd();
        self.phase = ENDED;
        self.target = null;
        self.locals = null;
    }

    @Override
    public void run() {
        if (target != null) {
            target.run();
        }
    }

    public void start() {
        Vm.pointIf(Vm.THREAD_PROBES);
        if (phase != NEW) {
            throw new IllegalThreadStateException();
        }
        Vm.grows();
        phase = ALIVE;
        starter = Vm.currentThread();
        Vm.unjoined(isWorker ? 0 : 1);
        if (isDaemon) {
            Vm.uses(Vm.DAEMONS);
        }
        if (!isWorker) {
            Vm.note(this, "Life.start");
        }
        Vm.start(this, isDaemon);
    }

    public final void join() throws InterruptedException {
        if (starter != Vm.currentThread()) {
            Vm.uses(Vm.THREAD_PROBES);
        }
        // The JVM joins by waiting on the thread's own monitor.
        Thread self = Vm.currentThread();
        int holds = Vm.ownerOf(this) == self ? Vm.leave(this) : 0;
        Vm.point(this);
        if (phase != NEW) {
            Vm.note(this, "Life.join");
        }
        while (Vm.ownerOf(this) != null || (phase == ALIVE && !self.isInterrupted)) {
            Vm.block(phase == ALIVE ? Vm.END : Vm.MONITOR, this, phase == ALIVE ? this : Vm.ownerOf(this), true);
        }
        if (holds > 0) {
            Vm.reenter(this, holds);
        }
        if (phase == ALIVE) {
            throwIfInterrupted();
        }
        noteJoin();
    }

    public final void join(long millis) throws InterruptedException {
        if (millis == 0) {
            join();
        } else if (isAlive()) {
            throwIfInterrupted();
        }
    }

    public final void join(long millis, int nanos) throws InterruptedException {
        join(millis | nanos);
    }

    public final boolean isAlive() {
        Vm.uses(Vm.THREAD_PROBES);
        Vm.point(this);
        noteJoin();
        return phase == ALIVE;
    }

    private void noteJoin() {
        if (phase == ENDED && !isJoined && !isWorker) {
            isJoined = true;
            Vm.unjoined(-1);
        }
    }

    public void interrupt() {
        Vm.uses(Vm.INTERRUPTS);
        Vm.point(this);
        isInterrupted = true;
        Vm.record("interrupts", this);
    }

    public boolean isInterrupted() {
        Vm.pointIf(Vm.INTERRUPTS);
        return isInterrupted;
    }

    public static boolean interrupted() {
        Vm.pointIf(Vm.INTERRUPTS);
        boolean was = Vm.currentThread().isInterrupted;
        Vm.currentThread().isInterrupted = false;
        return was;
    }

    /** For a caller that has passed a scheduling point. */
    static void throwIfInterrupted() throws InterruptedException {
        if (Vm.currentThread().isInterrupted) {
            Vm.currentThread().isInterrupted = false;
            throw new InterruptedException();
        }
    }

    /** One round of an interruptible wait. */
    static void await(String what, Object on, Object owners) throws InterruptedException {
        Vm.block(what, on, owners, true);
        throwIfInterrupted();
    }

    static void assumeAnyTiming() {
        Vm.assume("any thread may be delayed for any time, so a sleep orders nothing and a timeout may come at once");
    }

    public static void sleep(long millis) throws InterruptedException {
        assumeAnyTiming();
        Vm.sleep(millis);
        Vm.pointIf(Vm.INTERRUPTS);
        throwIfInterrupted();
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        sleep(millis);
    }

    public static void sleep(Duration duration) throws InterruptedException {
        sleep(0);
    }

    public static void yield() {
    }

    public static void onSpinWait() {
    }

    public static void dumpStack() {
    }

    public static Thread currentThread() {
        return Vm.currentThread();
    }

    public static boolean holdsLock(Object object) {
        return Vm.ownerOf(Vm.monitorOf(object)) == Vm.currentThread();
    }

    /** Numbers would make all threads differ, and the search much longer. */
    public final String getName() {

        return name != null ? name : Vm.<String>unknown().trim();
    }

    public final void setName(String name) {
        this.name = name;
    }

    public long getId() {
        return threadId();
    }

    public final long threadId() {
        return Vm.isSampling() ? hashCode() : Vm.anyLong();
    }

    public final void setDaemon(boolean isDaemon) {
        this.isDaemon = isDaemon;
    }

    public final boolean isDaemon() {
        return isDaemon;
    }

    public final void setPriority(int priority) {
    }

    public final int getPriority() {
        return Vm.anyInt();
    }

    public static int activeCount() {
        return Vm.anyInt();
    }

    public Object getState() {
        return Vm.unknown();
    }

    public final ThreadGroup getThreadGroup() {
        return Vm.unknown();
    }

    public StackTraceElement[] getStackTrace() {
        return Vm.unknown();
    }

    public static Object getAllStackTraces() {
        return Vm.unknown();
    }

    public ClassLoader getContextClassLoader() {
        return Vm.unknown();
    }

    public void setContextClassLoader(ClassLoader loader) {
    }

    public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        this.handler = handler;
    }

    public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
        defaultHandler = handler;
    }

    public static Thread startVirtualThread(Runnable task) {
        Thread thread = new Thread(task);
        thread.isDaemon = true;
        thread.start();
        return thread;
    }
}
