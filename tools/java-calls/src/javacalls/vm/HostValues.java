package javacalls.vm;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Strings, string builders and numbers. The real JVM evaluates their methods, all of which are free of effects. */
final class HostValues {
    private static final Object UNCONVERTIBLE = new Object();
    private static final Pattern CHANGES = Pattern.compile("append.*|insert|delete.*|re.*|set.*");
    /** The methods that write into an array that they are given. */
    private static final Set<String> FILLING = Set.of("getChars", "getBytes", "toChars");

    private final Machine machine;
    private final Map<Method, Executable> executables = new HashMap<>();

    HostValues(Machine machine) {
        this.machine = machine;
    }

    static boolean isBuilder(Type type) {
        return type.name.startsWith("java/lang/StringBu");
    }

    boolean isBox(Object value) {
        Type type = machine.memory.typeOf(value);
        return type.origin == Type.Origin.VALUE && !type.name.startsWith("java/lang/String");
    }

    /** An entry of a constant pool. */
    Object literal(Object constant) {
        if (constant instanceof org.objectweb.asm.Type type && type.getSort() != org.objectweb.asm.Type.METHOD) {
            return classObject(machine.classes.named(type.getInternalName()));
        }
        if (constant instanceof Number || constant instanceof String) {
            return constant instanceof String ? new Constant(machine.classes.string, constant) : constant;
        }
        throw machine.lose("this dynamic constant is not modelled");
    }

    Constant classObject(Type type) {
        return new Constant(machine.classes.named("java/lang/Class"), type);
    }

    /** The real string or number that a reference stands for, or an `Unknown`. */
    Object contentOf(Object value) {
        return value instanceof Ref ref      ? machine.state.get(ref).slots[0]
        : value instanceof Constant constant ? constant.value()
                                             : value;
    }

    Ref create(Type type, Object content) {
        Ref object = machine.memory.allocate(type);
        machine.state.get(object).slots[0] = content;
        return object;
    }

    /** Of a class whose code is not read. */
    Object staticField(Field field) {
        if (field.constant != null) {
            return literal(field.constant);
        }
        if (field.owner.name.endsWith("Tripwire")) {
            return 0;
        }
        if (field.owner.origin == Type.Origin.VALUE) {
            try {
                Object value = hostClass(field.owner).getField(field.name).get(null);
                if (value instanceof Class<?> primitive) {
                    return classObject(machine.classes.described(primitive.descriptorString()));
                }
                if (value.getClass() == hostClass(field.owner)) {
                    return new Constant(field.owner, value);
                }
            } catch (ReflectiveOperationException failure) {
                return machine.input();
            }
        }
        return field.isFinal && field.descriptor.startsWith("L") && field.owner.origin == Type.Origin.OPAQUE &&
                machine.classes.described(field.descriptor).origin == Type.Origin.OPAQUE
            ? new Constant(machine.classes.described(field.descriptor), field.owner.simpleName() + "." + field.name)
            : machine.input();
    }

    Object call(Method method, Object[] arguments, OpaqueCalls opaque) {
        int first = method.isStatic() ? 0 : 1;
        Type self = first == 0 ? method.owner : machine.memory.typeOf(arguments[0]);
        boolean changes = first == 1 && isBuilder(self) && CHANGES.matcher(method.name).matches();
        if (first == 1 && isBuilder(self) && !method.isConstructor()) {
            opaque.respectMonitor(arguments[0]);
            machine.memory.access((Ref)arguments[0], null, changes);
        }
        Executable executable = executables.computeIfAbsent(method, key -> executableOf(self, key));
        Object[] given = new Object[arguments.length];
        Unknown unknown = null;
        for (int i = method.isConstructor() ? 1 : 0; i < given.length; ++i) {
            given[i] = executable == null
                           ? UNCONVERTIBLE
                           : toHost(arguments[i], i < first ? Object.class : executable.getParameterTypes()[i - first]);
            if (given[i] == UNCONVERTIBLE && method.name.equals("equals")) {
                return 0;
            }
            if (given[i] == UNCONVERTIBLE) {
                opaque.handOver(method, arguments);
                given[i] = machine.input();
            }
            unknown = Unknown.among(unknown, given[i]);
        }
        Object result =
            unknown != null ? unknownResult(method, arguments, unknown) : evaluate(executable, given, first);
        if (unknown == null) {
            copyBack(method, arguments, given);
        }
        if (method.isConstructor() || changes) {
            Object content = unknown != null ? result : changes ? given[0] : result;
            machine.memory.store((Ref)arguments[0], 0,
                                 isBuilder(self) && unknown == null ? widened(content.toString()) : content);
            return arguments[0];
        }
        return first == 1 && result == given[0] && unknown == null &&
                method.result().getSort() == org.objectweb.asm.Type.OBJECT
            ? arguments[0]
            : resultOf(method, result, given);
    }

    /** A box keeps what is known of its number. */
    private Object unknownResult(Method method, Object[] arguments, Unknown unknown) {
        for (Object argument : arguments) {
            if (argument instanceof Ref array && FILLING.contains(method.name) &&
                machine.state.get(array).type.element != null) {
                machine.memory.forget(array, unknown.derived());
            }
        }
        if (method.name.equals("abs") && unknown.isBounded()) {
            return unknown.within(0, Math.max(-unknown.low(), unknown.high()));
        }
        return method.name.equals("valueOf") && method.owner != machine.classes.string ||
                method.name.equals(method.owner == machine.classes.named("java/lang/Integer") ? "intValue"
                                                                                              : "doubleValue")
            ? unknown
            : unknown.derived();
    }

    private Object evaluate(Executable executable, Object[] given, int first) {
        machine.effort.spend(20);
        try {
            Object[] rest = Arrays.copyOfRange(given, first, given.length);
            return executable instanceof Constructor<?> constructor
                ? constructor.newInstance(rest)
                : ((java.lang.reflect.Method)executable).invoke(first == 0 ? null : given[0], rest);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof Error) {
                throw machine.lose("this call needs too much memory");
            }
            throw new Machine.Raise(org.objectweb.asm.Type.getInternalName(thrown.getCause().getClass()));
        } catch (ReflectiveOperationException | IllegalArgumentException failure) {
            return machine.input();
        }
    }

    private void copyBack(Method method, Object[] arguments, Object[] given) {
        for (int i = 0; i < given.length && FILLING.contains(method.name); ++i) {
            for (int at = 0; given[i] != null && given[i].getClass().isArray() && at < Array.getLength(given[i]);
                 ++at) {
                machine.memory.putElement(arguments[i], at, primitive(Array.get(given[i], at)));
            }
        }
    }

    private Object widened(Object content) {
        return content instanceof Unknown || machine.thread.top.userSite().method.owner.isJdk()
            ? content
            : machine.widen(content);
    }

    private Object resultOf(Method method, Object result, Object[] given) {
        org.objectweb.asm.Type declared = method.result();
        if (declared.getSort() < org.objectweb.asm.Type.ARRAY) {
            return method.name.endsWith("Exact") ? widened(primitive(result)) : primitive(result);
        }
        Type type = machine.classes.named(declared.getInternalName());
        if (result instanceof Unknown unknown) {
            return type.origin == Type.Origin.VALUE ? create(type, unknown) : unknown.derived();
        }
        if (method.name.equals("intern") || (method.name.equals("valueOf") && isCached(result))) {
            return new Constant(type, result);
        }
        boolean isCopy = method.name.equals("toString") || (method.name.equals("valueOf") && given.length == 1);
        return fromHost(result, !isCopy);
    }

    private static boolean isCached(Object box) {
        long value = box instanceof Character letter ? letter : box instanceof Number number ? number.longValue() : 0;
        boolean isIntegral = box instanceof Integer || box instanceof Long || box instanceof Short ||
                             box instanceof Byte || box instanceof Character;
        return box instanceof Boolean || (isIntegral && value == (byte)value);
    }

    Object fromHost(Object value, boolean widens) {
        if (value == null) {
            return null;
        }
        Type type = machine.classes.named(org.objectweb.asm.Type.getInternalName(value.getClass()));
        if (type.element == null) {
            return type.origin != Type.Origin.VALUE ? machine.input() : create(type, widens ? widened(value) : value);
        }
        Ref array = machine.memory.allocateArray(type, Array.getLength(value));
        for (int i = 0; i < Array.getLength(value); ++i) {
            Object element = Array.get(value, i);
            machine.memory.putElement(array, i,
                                      value instanceof Object[] ? fromHost(element, false) : primitive(element));
        }
        return array;
    }

    private static Object primitive(Object value) {
        if (value instanceof Byte || value instanceof Short) {
            return ((Number)value).intValue();
        }
        return value instanceof Boolean truth ? (Object)(truth ? 1 : 0)
        : value instanceof Character letter   ? (Object)(int)letter
                                              : value;
    }

    /** An `Unknown` if any part of it is. */
    private Object toHost(Object value, Class<?> wanted) {
        if (value == null || value instanceof Unknown) {
            return value;
        }
        if (value instanceof Integer number) {
            return wanted == boolean.class ? (Object)(number != 0)
            : wanted == char.class         ? (Object)(char)(int)number
            : wanted == byte.class         ? (Object)number.byteValue()
            : wanted == short.class        ? (Object)number.shortValue()
                                           : value;
        }
        Type type = value instanceof Number ? null : machine.memory.typeOf(value);
        if (type == null || type.origin == Type.Origin.VALUE) {
            Object content = contentOf(value);
            return type != null && isBuilder(type) && content instanceof String text
                ? (type.name.endsWith("Buffer") ? new StringBuffer(text) : new StringBuilder(text))
                : content;
        }
        return type.element != null && wanted.isArray() ? arrayToHost((Ref)value, wanted.getComponentType())
                                                        : UNCONVERTIBLE;
    }

    private Object arrayToHost(Ref array, Class<?> component) {
        machine.memory.access(array, null, false);
        Object[] slots = machine.state.get(array).slots;
        if (slots == null) {
            return machine.input();
        }
        Object copy = Array.newInstance(component, slots.length);
        for (int i = 0; i < slots.length; ++i) {
            Object element = toHost(slots[i], component);
            if (element == UNCONVERTIBLE || element instanceof Unknown) {
                return element;
            }
            Array.set(copy, i, element);
        }
        return copy;
    }

    private static Class<?> hostClass(Type type) {
        try {
            return Class.forName(type.name.replace('/', '.'));
        } catch (ClassNotFoundException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Null unless it is public. */
    private static Executable executableOf(Type owner, Method method) {
        Class<?> type = hostClass(owner);
        Stream<Executable> all = Stream.of(method.isConstructor() ? type.getConstructors() : type.getMethods());
        return all
            .filter(each
                    -> method.key.equals(
                        each instanceof java.lang.reflect.Method real
                            ? Method.keyOf(real.getName(), org.objectweb.asm.Type.getMethodDescriptor(real))
                            : Method.keyOf("<init>",
                                           org.objectweb.asm.Type.getConstructorDescriptor((Constructor<?>)each))))
            .findFirst()
            .orElse(null);
    }
}
