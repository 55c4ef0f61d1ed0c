// The formatter cannot read `case ... ->`.
// clang-format off
package javacalls.vm;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes {@link Behaviours} as an Archface-U model. */
final class ModelText {
    private static final int LINE_WIDTH = 100;
    private static final Set<String> WITH_RESULT =
        Set.of("tryLock", "tryReadLock", "tryAcquire", "offer", "poll", "read");

    private final Behaviours behaviours;
    private final StringBuilder text = new StringBuilder();

    ModelText(Behaviours behaviours) {
        this.behaviours = behaviours;
    }

    String write() {
        text.append("// Extracted from the Java program ")
            .append(behaviours.program)
            .append(
                ". It has what the threads do to locks, queues and\n")
            .append("// the like, and to the small fields that they test.\n\n");
        Map<String, Set<String>> components = new TreeMap<>();
        List<String> parameters = new ArrayList<>();
        List<String> locks = new ArrayList<>();
        behaviours.receivers.forEach((receiver, calls) -> {
            boolean isLock = receiver.kind().matches("Monitor|Lock");
            Set<String> methods = components.computeIfAbsent("c" + receiver.kind(), kind -> new LinkedHashSet<>());
            calls.forEach(call -> methods.add(call.method()));
            parameters.add("c" + receiver.kind() + " " + behaviours.nameOf(receiver));
            if (isLock) {
                locks.add(behaviours.nameOf(receiver));
            }
        });
        components.forEach((name, methods) -> {
            text.append("interface component ").append(name).append(" {");
            methods.forEach(method
                            -> append(" ",
                                      (method.equals("read")          ? "int "
                                       : WITH_RESULT.contains(method) ? "boolean "
                                                                      : "void ") +
                                          method + "();",
                                      4));
            text.append(" }\n");
        });
        text.append("\ninterface connector cSystem (");
        appendList(parameters);
        text.append(") {\n    program \"").append(behaviours.program).append("\";\n");
        if (!locks.isEmpty()) {
            text.append("    lock ");
            appendList(locks);
            text.append(";\n");
        }
        behaviours.threads.forEach(this::writeThread);
        behaviours.receivers.forEach(this::writeProtocol);
        return text.append("}\n").toString();
    }

    private int column() {
        return text.length() - text.lastIndexOf("\n") - 1;
    }

    private void append(String blank, String word, int indent) {
        text.append(column() + word.length() < LINE_WIDTH ? blank
                                                          : "\n"
                                                                + " ".repeat(indent))
            .append(word);
    }

    private void appendList(List<String> items) {
        for (int index = 0; index < items.size(); ++index) {
            append(index == 0 ? "" : " ", items.get(index) + (index + 1 < items.size() ? "," : ""), 8);
        }
    }

    private void writeThread(Recorder.Part actor, Automaton automaton) {
        String name = behaviours.nameOf(actor);
        int[] ways = new int[automaton.places.size()];
        automaton.places.forEach(place -> place.steps().forEach(step -> ++ways[step.to()]));
        Map<Integer, String> named = new LinkedHashMap<>();
        for (int state = 0; state < ways.length; ++state) {
            if (ways[state] > (state == 0 ? 0 : 1) && !automaton.places.get(state).steps().isEmpty()) {
                named.put(state, name + "__" + (named.size() + 1));
            }
        }
        text.append(actor.site.method.isUsers()
                        ? "\n    // Made at " + actor.site.toString().replaceAll("\\R", " ") + ".\n"
                        : "\n");
        // A definition that another refers to is no thread.
        if (named.keySet().equals(Set.of(0))) {
            named.put(0, name);
        } else if (named.containsKey(0)) {
            text.append("    ").append(name).append(" = (").append(named.get(0)).append(");\n");
        } else {
            writeDefinition(name, 0, automaton, named);
        }
        named.forEach((state, definition) -> writeDefinition(definition, state, automaton, named));
    }

    private void writeDefinition(String name, int state, Automaton automaton, Map<Integer, String> named) {
        text.append("    ").append(name).append(" = ");
        writeChoice(automaton.places.get(state), automaton, named, 8);
        text.append(";\n");
    }

    /** The results of one call stand in a choice of their own, which the receiver makes. */
    private void writeChoice(Automaton.Place place, Automaton automaton, Map<Integer, String> named, int indent) {
        Map<Object, List<Automaton.Step>> groups = new LinkedHashMap<>();
        for (Automaton.Step step : place.steps()) {
            Recorder.Call call = step.call();
            groups
                .computeIfAbsent(WITH_RESULT.contains(call.method()) ? List.of(call.receiver(), call.method()) : call,
                                 key -> new ArrayList<>())
                .add(step);
        }
        boolean isOneCall = groups.size() == 1 && !place.mayEnd();
        String separator = "(";
        for (List<Automaton.Step> group : isOneCall ? place.steps().stream().map(List::of).toList() : groups.values()) {
            text.append(separator);
            separator = "\n"
                        + " ".repeat(indent) + "| ";
            if (group.size() > 1) {
                writeChoice(new Automaton.Place(false, group), automaton, named, indent + 2);
            } else {
                writeChain(group.get(0), automaton, named, indent + 2);
            }
        }
        text.append(place.mayEnd() ? separator + "null)" : ")");
    }

    private void writeChain(Automaton.Step first, Automaton automaton, Map<Integer, String> named, int indent) {
        text.append(behaviours.spell(first.call()));
        for (int state = first.to(); !automaton.places.get(state).steps().isEmpty();) {
            Automaton.Place place = automaton.places.get(state);
            if (named.containsKey(state)) {
                append(" ", "-> " + named.get(state), indent);
                return;
            }
            if (place.mayEnd() || place.steps().size() > 1) {
                text.append(" ->\n").append(" ".repeat(indent + 1));
                writeChoice(place, automaton, named, indent);
                return;
            }
            append(" ", "-> " + behaviours.spell(place.steps().get(0).call()), indent);
            state = place.steps().get(0).to();
        }
    }

    /** Each is a counter, `n`. A rule is a condition, a call and the next count. */
    private void writeProtocol(Recorder.Receiver receiver, Set<Recorder.Call> calls) {
        if (receiver.kind().matches("Monitor|Lock")) {
            return;
        }
        Recorder.Part part = receiver.part();
        int level = part.firstLevel == null ? 0 : part.firstLevel;
        int first = level;
        int most = level;
        String meaning;
        switch (receiver.kind()) {
            case "Field" -> {
                first = behaviours.recorder.firstValues.getOrDefault(receiver, 0);
                TreeSet<Integer> values = new TreeSet<>(List.of(first));
                calls.forEach(call -> values.add(Integer.valueOf((String)call.value())));
                most = values.last();
                meaning = "the value of the field";
            }
            case "Life" -> {
                first = calls.stream().anyMatch(call -> call.method().equals("start")) ? 0 : 1;
                most = 2;
                meaning = "0 before the thread is started, 1 while it runs, and then 2";
            }
            case "Future" -> {
                first = 0;
                most = 1;
                meaning = "1 once the result is there";
            }
            case "Queue" -> {
                first = 0;
                most = part.highestLevel;
                meaning = "the number of elements";
            }
            case "Barrier" -> {
                first = 0;
                most = 2 * level - 1;
                meaning = "the number of arrivals and then of departures";
            }
            case "Semaphore" -> {
                most = part.highestLevel;
                meaning = "the number of permits";
            }
            default -> meaning = receiver.kind().equals("Pool") ? "the number of idle workers" : "the count";
        }
        String name = behaviours.nameOf(receiver);
        String counter = name + "__state";
        text.append("\n    // n is ")
            .append(meaning)
            .append(".\n    ")
            .append(name)
            .append(" = (")
            .append(counter)
            .append("[")
            .append(first)
            .append("]);\n    ")
            .append(counter)
            .append("[n:")
            .append(Math.min(first, 0))
            .append("..")
            .append(most)
            .append("] =");
        String separator = "\n         (";
        for (Recorder.Call call : calls) {
            List<String> rule = ruleOf(call, level, most);
            text.append(separator).append(rule.get(0).isEmpty() ? "" : "when (" + rule.get(0) + ") ");
            text.append(behaviours.spell(call))
                .append(" -> ")
                .append(counter)
                .append("[")
                .append(rule.get(1))
                .append("]");
            separator = "\n        | ";
        }
        text.append(");\n");
    }

    /** The condition of a call, and the count after it. */
    private static List<String> ruleOf(Recorder.Call call, int level, int most) {
        String value = (String)call.value();
        String count = value.matches("\\d+") ? value : "1";
        String kind = call.receiver().kind();
        return switch (call.method()) {
            case "read" -> List.of("n == " + value, "n");
            case "write" -> List.of("", value);
            case "start", "complete" -> List.of("", "1");
            case "begin", "get" -> List.of("n == 1", "n");
            case "end" -> List.of("", "2");
            case "join" -> List.of("n == 2", "n");
            case "countDown" -> List.of("", "n - (n > 0)");
            case "await" -> List.of("n == 0", "n");
            case "arrive" -> List.of("n < " + level, "n + 1");
            case "acquire", "take", "enter" -> List.of("n >= " + count, "n - " + count);
            case "tryAcquire", "poll" -> value.equals("true") ? List.of("n > 0", "n - 1") : List.of("n <= 0", "n");
            default -> kind.equals("Barrier") ? List.of("n >= " + level, "(n + 1) % " + (most + 1))
                : value.equals("false")       ? List.of("n == " + most, "n")
                                              : List.of("n + " + count + " <= " + most, "n + " + count);
        };
    }
}
