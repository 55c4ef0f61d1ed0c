// The formatter cannot read `case ... ->`.
// clang-format off
package javacalls.vm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Makes up users of a library, a new one for each random walk. It builds some objects around one class that locks,
 * calls a few of their methods, and then has threads call more.
 */
final class Clients {
    private static final int DEEPEST_DEPENDENCY = 3;
    private static final int MOST_SET_UP_CALLS = 5;
    private static final Set<String> LOCKING_CALLS =
        Set.of("lock", "lockInterruptibly", "acquire", "acquireUninterruptibly");

    private final Classes classes;
    private final List<Type> subjects;
    private final Set<String> lockingKeys = new HashSet<>();
    private final Map<Type, List<Method>> callable = new HashMap<>();
    private final Map<Type, List<Type>> implementations = new HashMap<>();
    private final List<Method> constructions = new ArrayList<>();
    private Type focus;

    Clients(Classes classes, List<Type> offered) {
        this.classes = classes;
        for (int before = -1; before < lockingKeys.size();) {
            before = lockingKeys.size();
            classes.users.forEach(
                type
                -> type.methods.values().stream().filter(this::mayLock).forEach(method -> lockingKeys.add(method.key)));
        }
        List<Type> usable = offered.stream().filter(type -> !methodsOf(type).isEmpty()).toList();
        List<Type> locking =
            usable.stream().filter(type -> type.methods.values().stream().anyMatch(Clients::locks)).toList();
        subjects = locking.isEmpty() ? usable : locking;
    }

    boolean isEmpty() {
        return subjects.isEmpty();
    }

    private static boolean locks(Method method) {
        return method.has(Opcodes.ACC_SYNCHRONIZED) ||
            Arrays.stream(method.code())
                .anyMatch(site
                          -> site.opcode == Opcodes.MONITORENTER ||
                                 (site.node instanceof MethodInsnNode call && LOCKING_CALLS.contains(call.name)));
    }

    private boolean mayLock(Method method) {
        return !method.isConstructor() && !lockingKeys.contains(method.key) &&
            (locks(method) || Arrays.stream(method.code())
                                  .anyMatch(site
                                            -> site.node instanceof MethodInsnNode call &&
                                                   lockingKeys.contains(Method.keyOf(call.name, call.desc))));
    }

    /** The public ones or, of a class that has none, all but the private ones. */
    private List<Method> methodsOf(Type type) {
        return callable.computeIfAbsent(type, key -> {
            List<Method> all =
                key.supertypes.stream()
                    .flatMap(each -> each.methods.values().stream())
                    .filter(method
                            -> method.isUsers() && !method.name.startsWith("<") && !method.name.equals("main") &&
                                   !method.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC | Opcodes.ACC_ABSTRACT))
                    .toList();
            List<Method> open = all.stream().filter(method -> method.has(Opcodes.ACC_PUBLIC)).toList();
            return open.isEmpty() ? all : open;
        });
    }

    /** Returns how many calls come before the threads start. */
    int plan(Random random) {
        constructions.clear();
        focus = pick(subjects, random);
        construct(focus, 0, random);
        List<Type> related = new ArrayList<>();
        methodsOf(focus).forEach(method -> related.addAll(parametersOf(method)));
        focus.instanceFields.forEach(field -> related.add(classes.described(field.descriptor)));
        related.removeIf(type -> type.origin != Type.Origin.USER);
        related.add(focus);
        related.add(pick(subjects, random));
        for (int left = 1 + random.nextInt(3); left > 0; --left) {
            construct(pick(related, random), 0, random);
        }
        return constructions.size() + random.nextInt(MOST_SET_UP_CALLS);
    }

    private void construct(Type wanted, int depth, Random random) {
        List<Type> concrete = implementations.computeIfAbsent(
            wanted,
            key -> classes.users.stream().filter(type -> type.isSubtypeOf(key) && !makersOf(type).isEmpty()).toList());
        if (concrete.isEmpty() || depth > DEEPEST_DEPENDENCY) {
            return;
        }
        Method maker = pick(makersOf(pick(concrete, random)), random);
        for (Type part : parametersOf(maker)) {
            if (part.origin == Type.Origin.USER &&
                (random.nextBoolean() || constructions.stream().noneMatch(made -> made.owner.isSubtypeOf(part)))) {
                construct(part, depth + 1, random);
            }
        }
        constructions.add(maker);
    }

    /** Its constructors and static factories. */
    private List<Method> makersOf(Type type) {
        boolean isConcrete = (type.access & Opcodes.ACC_ABSTRACT) == 0 && !type.name.matches(".*\\$\\d.*");
        return type.methods.values()
            .stream()
            .filter(method
                    -> !method.has(Opcodes.ACC_PRIVATE) &&
                           (method.isConstructor()
                                ? isConcrete
                                : method.isStatic() && method.node.desc.endsWith(")L" + type.name + ";")))
            .toList();
    }

    private List<Type> parametersOf(Method method) {
        return Arrays.stream(method.parameters()).map(type -> classes.described(type.getDescriptor())).toList();
    }

    /** Enters a method. `step` counts the calls of the set-up, and is negative after it. */
    void call(Machine machine, Object[] results, int step) {
        Random random = machine.random;
        List<Object> objects =
            Arrays.stream(results)
                .filter(value -> value instanceof Ref ref && machine.state.get(ref).type.origin == Type.Origin.USER)
                .toList();
        List<Object> arguments = new ArrayList<>();
        Method method;
        if (step >= 0 && step < constructions.size()) {
            method = constructions.get(step);
        } else {
            Object receiver = objects.isEmpty() || random.nextInt(8) == 0 ? null : pick(objects, random);
            List<Method> methods = only(methodsOf(receiver == null ? focus : machine.memory.typeOf(receiver)),
                                        each -> receiver != null || each.isStatic());
            List<Method> locking = only(methods, each -> lockingKeys.contains(each.key));
            if (methods.isEmpty()) {
                return;
            }
            method = pick(step < 0 && !locking.isEmpty() ? locking : methods, random);
            if (!method.isStatic()) {
                arguments.add(receiver);
            }
        }
        for (Type type : parametersOf(method)) {
            List<Object> fitting = only(objects, object -> machine.memory.typeOf(object).isSubtypeOf(type));
            arguments.add(fitting.isEmpty() || (type == classes.object && random.nextBoolean())
                              ? plainValue(machine, type)
                              : pick(fitting, random));
        }
        machine.recordCall(method, !method.isStatic() && !method.isConstructor() ? (Ref)arguments.get(0) : null);
        machine.calls.enterAdapted(method, arguments.toArray());
    }

    private Object plainValue(Machine machine, Type type) {
        int number = machine.random.nextInt(3);
        Object value = switch (type.name) {
            case ";Z", "java/lang/Boolean" -> (Object)(number == 1);
            case ";C" -> (Object)'a';
            case ";I", ";S", ";B", "java/lang/Integer" -> (Object)number;
            case ";J", "java/lang/Long" -> (Object)(long)number;
            case ";F", ";D", "java/lang/Double" -> (Object)(double)number;
            case "java/math/BigDecimal" -> java.math.BigDecimal.valueOf(number);
            default -> classes.string.isSubtypeOf(type) ? "abc".substring(number, number + 1) : null;
        };
        return machine.host.fromHost(value, false);
    }

    private static <T> List<T> only(List<T> items, Predicate<T> test) {
        return items.stream().filter(test).toList();
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }
}
