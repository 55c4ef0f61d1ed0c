package javacalls.vm;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Random runs with exact data, in which random numbers and the clock take real values. They prove nothing. */
final class Walks {
    private static final int SHORTEST = 200;
    private static final int LENGTHS = 10;

    private enum Strategy {
        UNIFORM,
        /** Threads that hold locks are left to wait, which is how cycles close. */
        HOLDERS_LAST,
        /** One thread runs for a while, which fills and empties buffers. */
        BURSTS
    }

    private final Machine machine;
    private final Random random = new Random(1);
    /** The first one found that rests on a guess. */
    Deadlock possible;
    int count;

    Walks(Machine machine) {
        this.machine = machine;
    }

    /** Returns a certain deadlock, or null after `most` walks. */
    Deadlock run(int most) {
        machine.random = random;
        try {
            while (count < most) {
                ++count;
                Deadlock deadlock = walk(SHORTEST << Math.min(Integer.numberOfTrailingZeros(count), LENGTHS),
                                         Strategy.values()[count % 3]);
                if (deadlock != null && deadlock.isCertain()) {
                    return deadlock;
                }
                possible = possible == null ? deadlock : possible;
            }
            return null;
        } finally {
            machine.random = null;
        }
    }

    private Deadlock walk(int steps, Strategy strategy) {
        State state = machine.initialState();
        state.salt = random.nextInt();
        Set<Ref> blocked = new HashSet<>();
        Ref last = null;
        for (int step = 0; step < steps * Math.max(1, state.threads.size() / 4) && !state.isOver(); ++step) {
            List<JavaThread> ready = new ArrayList<>(state.threads);
            ready.removeIf(thread -> blocked.contains(thread.object));
            machine.effort.spend(10 + state.threads.size());
            if (ready.isEmpty()) {
                return Deadlock.in(state, machine);
            }
            JavaThread thread = pick(ready, last, strategy);
            last = thread.object;
            Machine.Outcome outcome = machine.step(state, state.threads.indexOf(thread), 0);
            JavaThread.Wait wait = machine.thread.wait;
            if (outcome == Machine.Outcome.LOST) {
                return null;
            }
            if (outcome == Machine.Outcome.BLOCKED) {
                blocked.add(last);
            } else {
                blocked.clear();
            }
            Deadlock deadlock = wait != null && seemsDeadlocked(state, wait) ? Deadlock.in(state, machine) : null;
            if (deadlock != null) {
                return deadlock;
            }
        }
        return null;
    }

    private JavaThread pick(List<JavaThread> ready, Ref last, Strategy strategy) {
        if (strategy != Strategy.UNIFORM && random.nextInt(10) != 0) {
            List<JavaThread> preferred = new ArrayList<>(ready);
            preferred.removeIf(
                thread -> strategy == Strategy.BURSTS ? !thread.object.equals(last) : !thread.held.isEmpty());
            if (!preferred.isEmpty()) {
                return preferred.get(random.nextInt(preferred.size()));
            }
        }
        return ready.get(random.nextInt(ready.size()));
    }

    /** By what each thread last waited for, which may be out of date. */
    private boolean seemsDeadlocked(State state, JavaThread.Wait latest) {
        if (latest.owners().stream().map(state::thread).allMatch(owner -> owner != null && owner.wait == null)) {
            return false;
        }
        Map<Ref, JavaThread.Wait> waits = new LinkedHashMap<>();
        for (JavaThread thread : state.threads) {
            if (thread.wait != null &&
                thread.wait.owners().stream().allMatch(owner -> stillHolds(state.thread(owner), thread.wait))) {
                waits.put(thread.object, thread.wait);
            }
        }
        machine.effort.spend(20L * waits.size());
        return !Deadlock.among(state, waits, machine).isEmpty();
    }

    private static boolean stillHolds(JavaThread owner, JavaThread.Wait wait) {
        return owner == null || !wait.what().equals(javacalls.jdk.Vm.MONITOR) ||
            owner.held.stream().anyMatch(hold -> hold.lock().equals(wait.on()));
    }
}
