package javacalls.vm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javacalls.jdk.Vm;

/** One pass over all schedules, breadth first. States that rest on no guess come first. */
final class Search {
    /** How far a pass goes on, beyond twice its size, after it has learnt something. It may learn more. */
    private static final int GRACE_STATES = 200;

    private static final class Node {
        /** Null once it is expanded. */
        State state;
        Node parent;
        int thread;
        int choice;
        final List<Node> predecessors = new ArrayList<>(2);
        /** Whether some thread waits here, for other than work or the end of another. */
        boolean hasWaiter;
        /** Whether some step from here is more than a look at shared state, and where one such look is taken. */
        boolean works;
        Site polledAt;
        int mark;
    }

    private final Machine machine;
    private final Fingerprints fingerprints;
    private final Map<Fingerprints.Fingerprint, Node> seen = new HashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    private final Deque<Node> certain = new ArrayDeque<>();
    private final Deque<Node> guessed = new ArrayDeque<>();

    private Deadlock cutShort;

    Search(Machine machine) {
        this.machine = machine;
        fingerprints = new Fingerprints(machine.effort);
    }

    int states() {
        return nodes.size();
    }

    /** Null if it finds none. That is a proof unless the abstraction has changed, or has gaps. */
    Deadlock run() {
        machine.abstraction.beginPass();
        reach(machine.initialState(), null, 0, 0);
        for (long last = Long.MAX_VALUE; nodes.size() < last && !(certain.isEmpty() && guessed.isEmpty());) {
            Node node = certain.isEmpty() ? guessed.poll() : certain.poll();
            Deadlock deadlock = node.state == null ? null : expand(node);
            if (deadlock != null && machine.recorder == null) {
                return deadlock;
            }
            if (machine.abstraction.hasChanged) {
                last = Math.min(last, 2L * nodes.size() + GRACE_STATES);
            }
        }
        if (machine.abstraction.hasChanged || machine.recorder != null) {
            return null;
        }
        findSpinning();
        Deadlock abandoned = findAbandoned();
        return abandoned != null ? abandoned : cutShort;
    }

    private Deadlock expand(Node node) {
        State state = node.state;
        node.state = null;
        if (state.isOver()) {
            node.works = true;
            cutShort = cutShort == null ? Deadlock.endedByExit(state, machine) : cutShort;
            return null;
        }
        Map<Ref, JavaThread.Wait> waits = new LinkedHashMap<>();
        forEachStep(state, waits, (next, thread, choice) -> {
            node.works |= machine.works || machine.thread.top == null;
            node.polledAt = node.polledAt == null ? machine.polledAt : node.polledAt;
            reach(next, node, thread, choice);
        });
        node.hasWaiter = state.exclusive != null || waits.values().stream().anyMatch(Search::expectsSomething);
        return waits.isEmpty() || Deadlock.among(state, waits, machine).isEmpty() ? null : Deadlock.in(state, machine);
    }

    private static boolean expectsSomething(JavaThread.Wait wait) {
        return !Deadlock.isIdle(wait) && !wait.what().equals(Vm.END);
    }

    private interface Step {
        void take(State next, int thread, int choice);
    }

    private void forEachStep(State state, Map<Ref, JavaThread.Wait> waits, Step step) {
        for (int thread = 0; thread < state.threads.size(); ++thread) {
            Ref object = state.threads.get(thread).object;
            int choices = state.exclusive == null || state.exclusive.equals(object) ? 1 : 0;
            for (int choice = 0; choice < choices; ++choice) {
                State next = state.copy();
                machine.effort.spend(20 + state.heap.length / 8);
                Machine.Outcome outcome = machine.step(next, thread, choice);
                choices = Math.max(choices, machine.choices());
                if (outcome == Machine.Outcome.BLOCKED) {
                    waits.put(object, machine.thread.wait);
                } else if (outcome == Machine.Outcome.MOVED) {
                    step.take(next, thread, choice);
                }
            }
        }
    }

    private void reach(State state, Node parent, int thread, int choice) {
        Fingerprints.Fingerprint fingerprint = fingerprints.of(state, true);
        Node node = seen.get(fingerprint);
        boolean isBetter = node == null || (node.state != null && node.state.restsOnGuess && !state.restsOnGuess);
        if (node == null) {
            node = new Node();
            seen.put(fingerprint, node);
            nodes.add(node);
        }
        if (parent != null) {
            node.predecessors.add(parent);
        }
        if (isBetter) {
            node.state = state;
            node.parent = parent;
            node.thread = thread;
            node.choice = choice;
            (state.restsOnGuess ? guessed : certain).add(node);
        }
    }

    /** Looks for states after which threads only ever poll, as at two spin locks. */
    private void findSpinning() {
        nodes.stream().filter(node -> node.works).forEach(node -> markBackwards(node, 1));
        for (Node node : nodes) {
            if (node.mark == 0 && node.polledAt != null && machine.abstraction.gaps.isEmpty()) {
                machine.abstraction.maySpin = true;
                machine.abstraction.gaps.add(new Abstraction.Gap(
                    node.polledAt, "a thread may spin here for ever, while no other changes anything"));
            }
            node.mark = 0;
        }
    }

    /**
     * Looks for threads that wait for ever while others go on, in the sets of states that no step leaves. Of the
     * states from which backward searches start in turn, the last always lies in such a set.
     */
    private Deadlock findAbandoned() {
        List<Node> starts = new ArrayList<>();
        nodes.stream().filter(node -> !node.hasWaiter).forEach(node -> markBackwards(node, 2));
        for (Node node : nodes) {
            if (node.mark == 0) {
                starts.add(node);
                markBackwards(node, 1);
            }
        }
        for (int index = starts.size() - 1; index >= 0; --index) {
            Deadlock deadlock = starts.get(index).mark == 2 ? null : abandonedAt(replay(starts.get(index)));
            if (deadlock != null) {
                return deadlock;
            }
            markBackwards(starts.get(index), 2);
        }
        return null;
    }

    private static void markBackwards(Node start, int mark) {
        for (Deque<Node> open = new ArrayDeque<>(List.of(start)); !open.isEmpty();) {
            Node node = open.pop();
            if (node.mark < mark) {
                node.mark = mark;
                open.addAll(node.predecessors);
            }
        }
    }

    private State replay(Node last) {
        Deque<Node> path = new ArrayDeque<>();
        for (Node node = last; node.parent != null; node = node.parent) {
            path.push(node);
        }
        State state = machine.initialState();
        for (Node node : path) {
            fingerprints.of(state, true);
            state = state.copy();
            machine.step(state, node.thread, node.choice);
        }
        return state;
    }

    private Deadlock abandonedAt(State given) {
        State start = given;
        for (int left = 100; start.exclusive != null && left > 0; --left) {
            start = start.copy();
            machine.step(start, start.threads.indexOf(start.thread(start.exclusive)), 0);
        }
        Map<Ref, JavaThread.Wait> waits = new LinkedHashMap<>();
        State parked = Deadlock.park(start, waits, machine);
        Set<Ref> stuck = new HashSet<>(waits.keySet());
        stuck.removeIf(thread -> Deadlock.isIdle(waits.get(thread)));
        Set<Fingerprints.Fingerprint> visited = new HashSet<>();
        for (Deque<State> open = new ArrayDeque<>(List.of(start)); !open.isEmpty() && !stuck.isEmpty();) {
            State state = open.poll();
            Map<Ref, JavaThread.Wait> now = new HashMap<>();
            forEachStep(state, now, (next, thread, choice) -> {
                if (visited.add(fingerprints.of(next, false))) {
                    open.add(next);
                }
            });
            if (state.exclusive == null) {
                stuck.retainAll(state.isOver() ? Set.of() : now.keySet());
            }
        }
        return judge(parked, stuck, waits);
    }

    /**
     * To wait for ever beside running threads can be meant, unless the waiter holds another up or keeps the JVM alive.
     */
    private Deadlock judge(State parked, Set<Ref> stuck, Map<Ref, JavaThread.Wait> waits) {
        List<JavaThread> waiters = parked.threads.stream()
                                       .filter(thread
                                               -> stuck.contains(thread.object) && !thread.isDaemon &&
                                                      expectsSomething(waits.get(thread.object)))
                                       .toList();
        if (waiters.isEmpty()) {
            return null;
        }
        boolean holdsUp =
            waiters.stream().anyMatch(thread -> waits.get(thread.object).owners().stream().anyMatch(stuck::contains));
        boolean onlyDaemonsRun = parked.threads.stream().allMatch(
            thread -> thread.isDaemon || waits.containsKey(thread.object) && (stuck.contains(thread.object)));
        Deadlock deadlock = Deadlock.of(parked, stuck);
        if (!holdsUp && !onlyDaemonsRun) {
            deadlock.doubt("waits for ever while other threads go on, which may be meant");
        }
        return deadlock;
    }
}
