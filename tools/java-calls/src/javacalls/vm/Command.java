package javacalls.vm;

import java.util.List;
import javacalls.Json;
import javacalls.Subject;

/** The task "threads". Its arguments are `NAME=VALUE`, for the parts of {@link Options}. */
public final class Command implements Subject.Task {
    /**
     * @param main empty for every program in the code
     * @param arguments null if none are given
     * @param deadline in milliseconds since 1970
     */
    record Options(boolean wantsBehaviours, String main, boolean isLibrary, List<String> flags, List<String> arguments,
                   int effort, long deadline) {
    }

    /** Made by reflection. */
    public Command() {
    }

    @Override
    public Json run(Subject subject, List<String> given) {
        Options options =
            new Options(valueOf("goal", given).equals("behaviours"), valueOf("main", given),
                        valueOf("library", given).equals("true"), valuesOf("flag", given),
                        valueOf("hasArguments", given).equals("true") ? valuesOf("argument", given) : null,
                        Integer.parseInt(valueOf("effort", given)), Long.parseLong(valueOf("deadline", given)));
        return new Analysis(subject, options).run().put("leftOut", subject.leftOut());
    }

    private static String valueOf(String name, List<String> given) {
        return valuesOf(name, given).get(0);
    }

    private static List<String> valuesOf(String name, List<String> given) {
        return given.stream()
            .filter(each -> each.startsWith(name + "="))
            .map(each -> each.substring(name.length() + 1))
            .toList();
    }
}
