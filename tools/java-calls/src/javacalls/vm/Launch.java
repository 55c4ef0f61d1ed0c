package javacalls.vm;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is run: a `main`, or else the clients of a library.
 *
 * @param arguments null if none were given, so that the program must not depend on them
 * @param flags the static fields that are decisions
 * @param settings the values of those flags that have been split on: 0 or 1, or an enum constant's ordinal
 */
record Launch(Method main, Clients clients, List<String> arguments, Set<Field> flags, Map<Field, Integer> settings) {
    /** The program reads a flag that has no value yet. */
    static final class Undecided extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Field flag;

        Undecided(Field flag) {
            super(null, null, false, false);
            this.flag = flag;
        }
    }

    /** The constants of an enum flag, in order. Empty for a boolean. */
    static List<Field> constantsOf(Field flag, Classes classes) {
        Type type = classes.described(flag.descriptor);
        return type.staticFields.stream().filter(field -> field.isEnumConstant).toList();
    }
}
