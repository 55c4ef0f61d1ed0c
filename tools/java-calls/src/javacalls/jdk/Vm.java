package javacalls.jdk;

/** What the stand-ins can ask of the checker, whose `Intrinsics` carries it out. */
public final class Vm {
    // What a thread can wait for. The object's name follows.
    public static final String MONITOR = "the monitor of";
    public static final String INITIALISATION = "the initialisation of class";
    public static final String LOCK = "the lock";
    public static final String READ_LOCK = "the read lock of";
    public static final String WRITE_LOCK = "the write lock of";
    public static final String NOTIFY = "a notify on";
    public static final String SIGNAL = "a signal on";
    public static final String PERMIT = "a permit of";
    public static final String LATCH = "the count to reach 0 in";
    public static final String BARRIER = "the other parties at";
    public static final String ELEMENT = "an element in";
    public static final String ROOM = "room in";
    public static final String TAKER = "a taker at";
    public static final String END = "the end of";
    public static final String RESULT = "the result of";
    public static final String UNPARK = "an unpark of";
    public static final String TASK = "a task from";

    // What a thread does.
    public static final String STARTS = "starts";
    public static final String ENTERS = "enters the monitor of";
    public static final String LEAVES = "leaves the monitor of";
    public static final String LOCKS = "locks";
    public static final String UNLOCKS = "unlocks";
    public static final String LOCKS_TO_READ = "takes the read lock of";
    public static final String UNLOCKS_TO_READ = "gives up the read lock of";

    // Features whose use makes more operations into scheduling points. A probe asks without waiting.
    public static final int INTERRUPTS = 1;
    public static final int LOCK_PROBES = 2;
    public static final int PERMIT_PROBES = 4;
    public static final int THREAD_PROBES = 8;
    public static final int DAEMONS = 16;

    private Vm() {
    }

    /** A scheduling point, if the object is shared. */
    static native void point(Object on);

    static native void pointIf(int features);

    static native void uses(int feature);

    /** What was just done can only let other threads go on. */
    static native void enabled();

    /** While the sum of these is above 0, the thread has no scheduling points. */
    static native void indivisible(int change);

    /**
     * Returns when the thread is next scheduled, so the caller loops. `owners` is null, a thread or an array of
     * threads, without any of which the wait cannot end.
     */
    static native void block(String what, Object on, Object owners, boolean isInterruptible);

    /** Adds a step to the trace. */
    static native void record(String what, Object on);

    static native void assume(String assumption);

    /** The run goes on, but proves nothing and may not be real. */
    static native void skip(String reason);

    /** The run may not be real. */
    static native void guessed(String what);

    static native void lose(String reason);

    static native Thread currentThread();

    static native int threadCount();

    /** Counts the threads that are made without a name. */
    static native int threadNumber();

    /** Moves a random walk's clock on. */
    static native void sleep(long millis);

    static native Thread thread(int index);

    static native void start(Thread thread, boolean isDaemon);

    /** Counts the threads and pools whose end nobody has waited for. */
    static native void unjoined(int change);

    /** Says that a thread or a task is added, so that the loop which does it must be counted exactly. */
    static native void grows();

    static native void acquired(Object lock, boolean isForReading);

    static native void released(Object lock, boolean isForReading);

    static native Object monitorOf(Object value);

    static native Thread ownerOf(Object monitor);

    /** Returns how often the monitor was entered. */
    static native int leave(Object monitor);

    static native void reenter(Object monitor, int holds);

    static native boolean holdsLocks();

    /** Any number from 0 to below `count`. */
    static native int choose(int count);

    /** Whether this is a random walk, which needs real values. */
    static native boolean isSampling();

    static native long sample();

    static native int widen(int value);

    static native long widen(long value);

    static native <T> T unknown();

    static native boolean isUnknown(Object value);

    static native boolean isKnown(long number);

    /** Whether no code of the program runs when it is printed. */
    static native boolean isPlain(Object value);

    /** An unknown number from 0 to below 1. */
    static native double fraction();

    static native int below(int bound);

    static native int anyInt();

    static native long anyLong();

    /** Either value, but the same throughout a run. */
    static native boolean property(String name);

    /** Whether a model is being extracted. If not, the notes below do nothing. */
    static native boolean isRecording();

    /** `call` is a step of the model, such as "Lock.unlock" or "Queue.poll:false". It comes before any wait. */
    static native void note(Object on, String call);

    static native void noteCount(Object on, String call, int count);

    static native void noteFor(Object lock, String call, Object condition);

    /** Its count, or the room that it needs. The first is the one that it starts with. */
    static native void noteLevel(Object on, int level);

    /** What the running thread does from here on belongs to this thread or task. */
    static native void noteBegin(Object actor);

    static native void noteEnd();

    static native boolean isLibrary();

    static native String[] arguments();

    /** Null for a static `main`. */
    static native Object makeMain();

    static native Object runMain(Object instance, String[] arguments);

    static native int planSetUp();

    /** `step` counts the calls of the set-up, and is negative after it. */
    static native Object callLibrary(Object[] results, int step);
}
