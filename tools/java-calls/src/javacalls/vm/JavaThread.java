package javacalls.vm;

import java.util.List;

/** A thread that has started and not ended. */
final class JavaThread {
    /** A monitor or a lock that it has, since `site`. */
    record Hold(Ref lock, boolean isMonitor, boolean isForReading, Site site) {
    }

    /**
     * Why it cannot move.
     *
     * @param what one of the phrases in `javacalls.jdk.Vm`
     * @param owners threads without each of which it never will
     */
    record Wait(String what, Ref on, List<Ref> owners, boolean isInterruptible) {
    }

    /** Its `Thread`. */
    final Ref object;
    final boolean isDaemon;
    /** Counts the threads that were started before it. */
    final int number;
    final String name;
    Frame top;
    List<Hold> held = List.of();
    /** Set where its last step ended by blocking. */
    Wait wait;
    /** Whether it goes on by testing again what it waits for. */
    boolean retries;
    /** Above 0 in a callback that a concurrent map runs under its own lock. */
    int indivisible;
    /** The widened arithmetic on which it last branched. */
    Site lastWidened;
    /** Null unless a {@link Recorder} follows it. */
    Recorder.Point lastCall;

    JavaThread(Ref object, boolean isDaemon, int number, String name) {
        this.object = object;
        this.isDaemon = isDaemon;
        this.number = number;
        this.name = name;
    }

    JavaThread copy() {
        JavaThread copy = new JavaThread(object, isDaemon, number, name);
        copy.top = top;
        copy.held = held;
        copy.retries = retries;
        copy.indivisible = indivisible;
        copy.lastWidened = lastWidened;
        copy.lastCall = lastCall;
        return copy;
    }
}
