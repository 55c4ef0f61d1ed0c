// The formatter cannot read `case ... ->`.
// clang-format off
package javacalls.vm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javacalls.Json;

/** What a {@link Recorder} saw, with names that a model can have, and without the calls that can hold nobody up. */
final class Behaviours {
    /** Its message completes "as ...". */
    static final class TooLong extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooLong(String reason) {
            super(reason, null, false, false);
        }
    }

    private static final Set<String> RESERVED =
        Set.of("component", "connector", "uncertain", "require", "fluent", "when", "range", "set", "null", "assert",
               "const", "interface", "extends", "lock", "program", "cost", "decision", "possible", "forall", "tau", "n",
               "true", "false", "STOP", "END", "ERROR");

    final Recorder recorder;
    final String program;
    /** The calls of a model that are on each receiver. */
    final Map<Recorder.Receiver, Set<Recorder.Call>> receivers = new LinkedHashMap<>();
    final Map<Recorder.Part, Automaton> threads = new LinkedHashMap<>();

    private final Map<Recorder.Call, Set<Recorder.Part>> callers = new LinkedHashMap<>();
    private final Map<Object, String> names = new HashMap<>();
    private final Set<String> taken = new HashSet<>(RESERVED);

    Behaviours(Recorder recorder, Type main) {
        this.recorder = recorder;
        program = main.name.replaceAll("[/$]", ".");
        List<Recorder.Point> starts =
            recorder.starts.values()
                .stream()
                .sorted(Comparator.comparingInt(start -> start.actor.name.equals("main") ? -1 : start.actor.number))
                .toList();
        starts.forEach(this::collectCalls);
        starts.forEach(start -> nameOf(start.actor));
        callers.keySet().forEach(this::spell);
        Set<Recorder.Call> kept = new HashSet<>(callers.keySet());
        kept.removeIf(call -> !matters(call));
        // A main that only starts threads and joins them, would add nothing but states.
        Automaton first = new Automaton(starts.get(0), kept::contains);
        if (first.isStraight() &&
            kept.stream().allMatch(
                call -> !callers.get(call).contains(starts.get(0).actor) || isMereSetUp(call, starts.get(0).actor)) &&
            startsFirst(first)) {
            Set<Recorder.Receiver> lives = new HashSet<>();
            first.places.forEach(place -> place.steps().forEach(step -> lives.add(step.call().receiver())));
            kept.removeIf(call -> lives.contains(call.receiver()));
        }
        for (Recorder.Point start : starts) {
            Automaton automaton = new Automaton(start, kept::contains);
            if (!automaton.places.get(0).steps().isEmpty()) {
                threads.put(start.actor, automaton);
            }
        }
        callers.keySet()
            .stream()
            .filter(kept::contains)
            .forEach(call -> receivers.computeIfAbsent(call.receiver(), key -> new LinkedHashSet<>()).add(call));
    }

    private void collectCalls(Recorder.Point start) {
        Set<Recorder.Point> seen = new HashSet<>();
        for (Deque<Recorder.Point> open = new ArrayDeque<>(start.next); !open.isEmpty();) {
            Recorder.Point point = open.poll();
            if (seen.add(point)) {
                callers.computeIfAbsent(point.call, call -> new HashSet<>()).add(start.actor);
                open.addAll(point.next);
            }
        }
    }

    private Set<Recorder.Part> callersOf(Recorder.Receiver receiver, String method) {
        return callers.getOrDefault(new Recorder.Call(receiver, method, ""), Set.of());
    }

    private boolean matters(Recorder.Call call) {
        Recorder.Receiver receiver = call.receiver();
        return switch (receiver.kind()) {
            case "Life" -> call.method().matches("start|begin") ? !callersOf(receiver, "start").isEmpty()
                                                                : !callersOf(receiver, "join").isEmpty();
            case "Future" -> !callersOf(receiver, "get").isEmpty();
            case "Pool" -> callersOf(receiver, "enter").size() > receiver.part().firstLevel;
            default -> receiver.part().name != null;
        };
    }

    private boolean isMereSetUp(Recorder.Call call, Recorder.Part main) {
        return call.receiver().kind().equals("Life") && call.receiver().part() != main &&
            Set.of(main).containsAll(callersOf(call.receiver(), "join"));
    }

    /** Whether no thread is started after another has been joined. */
    private static boolean startsFirst(Automaton main) {
        return main.places.stream()
            .flatMap(place -> place.steps().stream())
            .map(step -> step.call().method())
            .dropWhile("start" ::equals)
            .noneMatch("start" ::equals);
    }

    boolean onlyLock() {
        return receivers.values()
            .stream()
            .flatMap(Set::stream)
            .allMatch(
                call -> call.receiver().kind().matches("Life|Pool|Future") || call.method().matches("(?i).*lock"));
    }

    /** Of a thread, a task or a condition. */
    String nameOf(Recorder.Part part) {
        return nameOf(part, part.name == null ? "condition" : part.name.replace("ThreadPoolExecutor.Job", "task"));
    }

    String nameOf(Recorder.Receiver receiver) {
        String name = receiver.part().name == null ? receiver.kind().toLowerCase(Locale.ROOT) : receiver.part().name;
        return nameOf(receiver, receiver.kind().equals("Life") ? nameOf(receiver.part()) + "_life"
                                : receiver.field() != null     ? name + "_" + receiver.field().name
                                                               : name);
    }

    /** A component's name and a definition's must stay free, so no name here has the form `cName` or `NAME__1`. */
    String nameOf(Object named, String wanted) {
        return names.computeIfAbsent(named, key -> {
            String base =
                wanted.replaceAll("[^A-Za-z0-9]+", "_").replaceAll("^_|_$", "").replaceAll("^(?=\\d|c[A-Z]|$)", "the_");
            String name = RESERVED.contains(base) ? "the_" + base : base;
            for (int number = 2; !taken.add(name); ++number) {
                name = base + "_" + number;
            }
            return name;
        });
    }

    String valueOf(Recorder.Call call) {
        if (call.value() instanceof Recorder.Part condition) {
            return nameOf(condition, condition.name == null ? "condition" : condition.name.replaceAll(".*\\.", ""));
        }
        boolean isBoolean = call.receiver().field() != null && call.receiver().field().descriptor.equals("Z");
        return isBoolean ? String.valueOf(call.value().equals("1")) : (String)call.value();
    }

    /** Such as `slot_full.read:true`. */
    String spell(Recorder.Call call) {
        return nameOf(call.receiver()) + "." + call.method() + (valueOf(call).isEmpty() ? "" : ":" + valueOf(call));
    }

    /** The model's text, and each thread with all its calls, for the check of a model that has been edited. */
    Json describe() {
        List<Json> all = new ArrayList<>();
        recorder.starts.forEach((actor, start) -> {
            List<Json> states = new ArrayList<>();
            for (Automaton.Place place : new Automaton(start, call -> true).places) {
                states.add(new Json()
                               .put("mayEnd", place.mayEnd())
                               .put("steps", place.steps()
                                                 .stream()
                                                 .map(step
                                                      -> new Json()
                                                             .put("receiver", nameOf(step.call().receiver()))
                                                             .put("method", step.call().method())
                                                             .put("value", valueOf(step.call()))
                                                             .put("to", step.to())
                                                             .put("at", Findings.placeOf(step.site())))
                                                 .toList()));
            }
            all.add(
                new Json().put("name", nameOf(actor)).put("at", Findings.placeOf(actor.site)).put("states", states));
        });
        return new Json().put("model", threads.isEmpty() ? "" : new ModelText(this).write()).put("threads", all);
    }
}
