package javacalls.vm;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javacalls.jdk.Vm;

/** A state in which the `stuck` threads can never move again. Each of them has its `wait`. */
record Deadlock(State state, List<JavaThread> stuck) {
    /** Whether a real run can get here for certain. */
    boolean isCertain() {
        return !state.restsOnGuess;
    }

    /**
     * The threads that are deadlocked: those that wait for each other or for a thread that has ended, or else all, if
     * none can move. A pool's idle workers wait for nothing in particular.
     *
     * @param waits of the threads that cannot move now
     */
    static Set<Ref> among(State state, Map<Ref, JavaThread.Wait> waits, Machine machine) {
        Set<Ref> stuck = new LinkedHashSet<>();
        waits.forEach((thread, wait) -> {
            if (!wait.owners().isEmpty() && !(wait.isInterruptible() && machine.abstraction.uses(Vm.INTERRUPTS))) {
                stuck.add(thread);
            }
        });
        for (int before = -1; before != stuck.size();) {
            before = stuck.size();
            Set<Ref> last = Set.copyOf(stuck);
            stuck.removeIf(thread
                           -> waits.get(thread).owners().stream().noneMatch(
                               owner -> last.contains(owner) || state.thread(owner) == null));
        }
        // The client of a library may rightly wait for a call that no thread here makes.
        if (waits.size() == state.threads.size() && machine.launch.main() != null &&
            state.threads.stream().anyMatch(thread -> !thread.isDaemon && !isIdle(waits.get(thread.object)))) {
            waits.keySet().stream().filter(thread -> !isIdle(waits.get(thread))).forEach(stuck::add);
        }
        return stuck;
    }

    static boolean isIdle(JavaThread.Wait wait) {
        return wait.what().equals(Vm.TASK);
    }

    /** Null if no thread is deadlocked in this state, which is left as it is. */
    static Deadlock in(State state, Machine machine) {
        Map<Ref, JavaThread.Wait> waits = new LinkedHashMap<>();
        State parked = park(state, waits, machine);
        Set<Ref> stuck = among(parked, waits, machine);
        return stuck.isEmpty() ? null : of(parked, stuck);
    }

    /**
     * The threads that wait when the JVM ends, unless they look like helpers that wait for work. A program with a
     * watchdog ends although it has deadlocked.
     */
    static Deadlock endedByExit(State last, Machine machine) {
        State state = last.copy();
        state.threads.removeIf(thread -> thread.object.equals(last.exclusive));
        state.exclusive = null;
        Map<Ref, JavaThread.Wait> waits = new LinkedHashMap<>();
        State parked = park(state, waits, machine);
        if (waits.size() < state.threads.size()) {
            return null;
        }
        waits.values().removeIf(
            wait -> isIdle(wait) || (last.exclusive != null && wait.owners().contains(last.exclusive)));
        long forWork = waits.values().stream().filter(wait -> wait.what().equals(Vm.ELEMENT)).count();
        boolean isLoneWaiter =
            waits.size() == 1 &&
            waits.values().stream().allMatch(wait -> List.of(Vm.NOTIFY, Vm.SIGNAL, Vm.UNPARK).contains(wait.what()));
        if (forWork == waits.size() || isLoneWaiter) {
            return null;
        }
        Deadlock deadlock = of(parked, waits.keySet());
        deadlock.doubt("waits until the JVM ends, which may be meant");
        return deadlock;
    }

    /** It then no longer counts as certain. */
    void doubt(String why) {
        JavaThread first = stuck.get(0);
        state.history = new Event(state.history, first.name, why, null, first.top.userSite(), true, null);
        state.restsOnGuess = true;
    }

    static Deadlock of(State parked, Set<Ref> stuck) {
        return new Deadlock(parked, parked.threads.stream().filter(thread -> stuck.contains(thread.object)).toList());
    }

    /** The same state, with each thread that cannot move taken up to the very place where it waits. */
    static State park(State state, Map<Ref, JavaThread.Wait> waits, Machine machine) {
        State parked = state.copy();
        for (int index = 0; index < state.threads.size(); ++index) {
            State next = parked.copy();
            if (machine.step(next, index, 0) == Machine.Outcome.BLOCKED) {
                waits.put(machine.thread.object, machine.thread.wait);
                parked = next;
            }
        }
        return parked;
    }
}
