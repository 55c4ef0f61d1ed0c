package javacalls.vm;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javacalls.Json;

/** What is known of one program under one setting of its flags. */
final class Findings {
    private static final int LONGEST_TRACE = 200;

    /** A certain one if there is any. */
    Deadlock deadlock;
    boolean isProved;
    /** Whether the order of the locks is the proof, and not a search. */
    boolean isOrdered;
    final Set<Abstraction.Gap> gaps = new LinkedHashSet<>();
    final Set<String> assumptions = new LinkedHashSet<>();
    Set<Site> widened = Set.of();
    long states;

    boolean isSettled() {
        return isProved || (deadlock != null && deadlock.isCertain());
    }

    void add(Deadlock found) {
        if (found != null && (deadlock == null || found.isCertain())) {
            deadlock = found;
        }
    }

    Json describe() {
        Json json =
            new Json()
                .put("verdict", isProved      ? "free"
                                : isSettled() ? "deadlock"
                                              : "unknown")
                .put("engine", isOrdered ? "lock-order" : "bytecode")
                .put("states", states)
                .put("assumptions", assumptions)
                .put("widened", widened.stream().filter(site -> site.method.isUsers()).map(Findings::placeOf).toList())
                .put("gaps", describe(gaps));
        return deadlock == null || isProved ? json : json.put("deadlock", describe(deadlock));
    }

    static List<Json> describe(Set<Abstraction.Gap> gaps) {
        return gaps.stream().map(gap -> at(gap.site()).put("text", gap.reason())).toList();
    }

    /** File and line. The file is negative outside the user's code. */
    static List<Integer> placeOf(Site site) {
        return site == null || !site.method.isUsers() ? List.of(-1, 0, 0)
                                                      : List.of(site.method.owner.file, site.line, 0);
    }

    private static Json at(Site site) {
        return new Json().put("at", placeOf(site));
    }

    private static Json describe(Deadlock deadlock) {
        State state = deadlock.state();
        Names names = new Names(state);
        List<Event> events = Event.upTo(state.history);
        List<Json> trace = new ArrayList<>();
        for (Event event : events.subList(Math.max(0, events.size() - LONGEST_TRACE), events.size())) {
            trace.add(describe(event, names));
        }
        return new Json()
            .put("threads", deadlock.stuck().stream().map(thread -> describe(thread, state, names)).toList())
            .put("trace", trace)
            .put("earlier", events.size() - trace.size())
            .put("guesses", events.stream()
                                .filter(Event::isGuess)
                                .limit(LONGEST_TRACE)
                                .map(event -> describe(event, names))
                                .toList());
    }

    private static Json describe(Event event, Names names) {
        return at(event.site())
            .put("thread", event.thread())
            .put("text", event.what() + (event.on() == null ? "" : " " + names.of(event.on())));
    }

    private static Json describe(JavaThread thread, State state, Names names) {
        List<Json> stack = new ArrayList<>();
        for (Frame frame = thread.top; frame != null; frame = frame.caller) {
            // Of a library's frames, only the one that the user's code called is of interest.
            boolean isCalled = frame.caller != null && frame.caller.method.isUsers() && !frame.method.isGenerated;
            if (frame.method.isUsers() || (isCalled && !frame.method.has(org.objectweb.asm.Opcodes.ACC_BRIDGE))) {
                stack.add(at(frame.site())
                              .put("text", frame.method.toString()
                                               .replaceAll("Replacements\\.(\\w+)On", "Object.$1")
                                               .replace("OwnedLock", "Lock")));
            }
        }
        List<Json> holds = new ArrayList<>();
        for (JavaThread.Hold hold : thread.held) {
            String kind = hold.isMonitor()      ? "the monitor of "
                          : hold.isForReading() ? "the read lock of "
                                                : "the lock ";
            holds.add(at(hold.site()).put("text", kind + names.of(state.get(hold.lock()).birth)));
        }
        List<String> owners = new ArrayList<>();
        for (Ref owner : thread.wait.owners()) {
            if (!owner.equals(thread.wait.on())) {
                owners.add(state.thread(owner) == null ? "a thread that has ended" : state.thread(owner).name);
            }
        }
        return at(thread.top.userSite())
            .put("name", thread.name)
            .put("waitsFor", thread.wait.what() + " " + names.of(state.get(thread.wait.on()).birth))
            .put("heldBy", owners)
            .put("holds", holds)
            .put("stack", stack);
    }
}
