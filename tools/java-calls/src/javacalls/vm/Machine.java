package javacalls.vm;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Takes steps. A step of a thread runs up to its second scheduling point, so it has one operation that other threads
 * can interfere with. The rest commutes with all that they do: work on unshared or guarded objects, and releases
 * (Lipton's reduction).
 */
final class Machine {
    /** How a step ends. */
    enum Outcome {
        MOVED,
        /** The thread waits, and has changed nothing that another could see. */
        BLOCKED,
        /** The run cannot be followed any further. */
        LOST
    }

    /** Ends the step. The current instruction has had no effect, and starts the thread's next. */
    static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }

    /** Has the program throw an exception of the JDK. */
    static final class Raise extends RuntimeException {
        private static final long serialVersionUID = 1;

        Raise(String type) {
            super(type, null, false, false);
        }
    }

    final Classes classes;
    final Effort effort;
    final Generator generator;
    final Memory memory = new Memory(this);
    final Monitors monitors = new Monitors(this);
    final HostValues host = new HostValues(this);
    final Calls calls;
    Abstraction abstraction;
    Launch launch;
    /** In a random walk, the source of all choices and inputs. Null in a search. */
    Random random;
    /** Null unless the threads' behaviours are wanted. */
    Recorder recorder;
    State state;
    JavaThread thread;
    /** Whether the last step did more than look at what other threads can change, and where it first looked. */
    boolean works;
    Site polledAt;
    private final Interpreter interpreter;
    private final Stop stop = new Stop();
    private boolean passedPoint;
    private long pointPassedAt;
    private boolean hasEffect;
    private boolean isLost;
    /** A step makes at most one choice: `chosen` among `choices`, which is 0 until then. */
    private int chosen;
    private int choices;

    Machine(Classes classes, Effort effort) {
        this.classes = classes;
        this.effort = effort;
        generator = new Generator(classes);
        calls = new Calls(this);
        interpreter = new Interpreter(this);
    }

    State initialState() {
        state = new State();
        Method entry = classes.model("Launcher", "main(Ljava/lang/Thread;)");
        thread = new JavaThread(null, false, 0, "");
        thread.top = new Frame(entry, null, false, state.version);
        start(memory.allocate(classes.named("java/lang/Thread")), false, entry);
        for (Type type : classes.users) {
            if (type.root >= 0 && type.initialiser() == null && classes.users.size() < 100) {
                memory.share(memory.allocateStatics(type));
            }
        }
        return state;
    }

    /** Starts a thread in a static method that takes its `Thread`. */
    void start(Ref object, boolean isDaemon, Method entry) {
        Object given = state.get(object).get("name");
        String usual = state.starts == 0 ? "main" : "Thread-" + (state.starts - 1);
        String name = given != null && host.contentOf(given) instanceof String text ? text : usual;
        boolean isTaken = state.threads.stream().anyMatch(other -> other.name.equals(name));
        JavaThread started =
            new JavaThread(object, isDaemon, state.starts++, isTaken ? name + " (" + usual + ")" : name);
        started.top = new Frame(entry, null, false, state.version);
        started.top.slots[0] = object;
        memory.share(object);
        state.threads.add(started);
    }

    /**
     * Changes `given` in place. If the step makes a choice, it is `choice`, and {@link #choices} then tells of how
     * many.
     */
    Outcome step(State given, int index, int choice) {
        state = given;
        thread = state.threads.get(index).copy();
        state.threads.set(index, thread);
        thread.top = own(thread.top);
        hasEffect = state.exclusive != null;
        passedPoint = hasEffect || thread.retries;
        pointPassedAt = state.exclusive != null ? effort.instructions + 1 : -1;
        state.exclusive = null;
        thread.retries = false;
        isLost = false;
        works = false;
        polledAt = null;
        chosen = choice;
        choices = 0;
        interpreter.run();
        if (thread.top == null) {
            state.threads.remove(index);
        }
        return isLost ? Outcome.LOST : thread.wait != null && !hasEffect ? Outcome.BLOCKED : Outcome.MOVED;
    }

    int choices() {
        return choices;
    }

    Frame own(Frame frame) {
        return frame == null || frame.version == state.version ? frame : frame.copy(state.version);
    }

    Site userSite() {
        return thread.top.userSite();
    }

    boolean isSampling() {
        return random != null;
    }

    boolean isAlone() {
        return state.unjoined == 1;
    }

    /** Before an operation whose outcome other threads can change, or that can change theirs. */
    void schedulingPoint() {
        // An instruction that came to a second point of its own could never be finished.
        if (passedPoint && pointPassedAt != effort.instructions && thread.indivisible == 0 && !isAlone()) {
            throw stop;
        }
        passedPoint = true;
        pointPassedAt = effort.instructions;
    }

    /** A scheduling point at which a loop may be waiting for another thread. */
    void poll() {
        schedulingPoint();
        polledAt = polledAt == null ? userSite() : polledAt;
    }

    /** Tells the recorder, if there is one, of a call such as "Lock.unlock". */
    void note(Ref on, String call) {
        if (recorder != null) {
            recorder.call(on, call, "");
        }
    }

    /** After an operation that can only enable other threads. */
    void noteRelease() {
        passedPoint = true;
        hasEffect = true;
    }

    void noteEffect() {
        hasEffect = true;
    }

    Stop stop() {
        return stop;
    }

    Stop block(JavaThread.Wait wait) {
        thread.wait = wait;
        return stop;
    }

    /** A number below `count`, each of which a real run can have. */
    int choose(int count) {
        if (count == 1) {
            return 0;
        }
        if (isSampling()) {
            return random.nextInt(count);
        }
        if (choices != 0) {
            state.exclusive = thread.object;
            throw stop;
        }
        choices = count;
        hasEffect = true;
        return chosen;
    }

    /** A number below `count` that an unknown value decides. */
    int guess(int count, Unknown about) {
        int choice = choose(count);
        if (about.isWidened()) {
            thread.lastWidened = about.origin();
            abstraction.noteBranch(about.origin());
        }
        noteGuess("goes by a value from " + about.origin() + ", which is not " +
                      (about.isWidened() ? "tracked" : "known"),
                  about.isWidened() ? about.origin() : null);
        return choice;
    }

    void noteGuess(String what, Site widened) {
        state.history = new Event(state.history, thread.name, what, null, userSite(), true, widened);
        state.restsOnGuess = true;
        hasEffect = true;
    }

    void record(String what, Ref on) {
        state.history = new Event(state.history, thread.name, what, on == null ? null : state.get(on).birth, userSite(),
                                  false, null);
    }

    /** A made-up client calls the library. */
    void recordCall(Method method, Ref receiver) {
        state.history = new Event(state.history, thread.name, "calls " + method + (receiver == null ? "" : " on"),
                                  receiver == null ? null : state.get(receiver).birth, method.code()[0], false, null);
    }

    /** Some real runs are left out from here on. This one stays real. */
    void leaveOut(String reason) {
        abstraction.gaps.add(new Abstraction.Gap(userSite(), reason));
    }

    /** Goes on as if something had no effect, which it may have. */
    void skip(String reason) {
        leaveOut(reason);
        noteGuess("goes on although " + reason, null);
    }

    /** Gives this run up. */
    Stop lose(String reason) {
        leaveOut(reason);
        isLost = true;
        return stop;
    }

    /** Gives this run up for want of a value, which the next pass has if it was only widened. */
    Stop lose(Unknown value, String what) {
        if (value.isWidened()) {
            abstraction.pin(value.origin());
        }
        return lose(what + " is not known: it comes from " + value.origin());
    }

    Unknown input() {
        return new Unknown(userSite(), false);
    }

    /** The result of arithmetic that could go on to ever new values. */
    Object widen(Object value) {
        works = true;
        return isSampling() ? value : abstraction.widen(userSite(), value, isAlone(), thread.number == 0);
    }

    boolean hasChosen() {
        return choices != 0;
    }

    /** How two objects' identity hash codes compare. The order is chosen when it is first asked for. */
    int compareHashCodes(Ref left, Ref right) {
        for (Ref object : List.of(left, right)) {
            if (!state.byHashCode.contains(object)) {
                List<Ref> order = new ArrayList<>(state.byHashCode);
                order.add(choose(order.size() + 1), object);
                state.byHashCode = order;
            }
        }
        abstraction.assumptions.add("different objects have different identity hash codes");
        return Integer.compare(state.byHashCode.indexOf(left), state.byHashCode.indexOf(right));
    }
}
