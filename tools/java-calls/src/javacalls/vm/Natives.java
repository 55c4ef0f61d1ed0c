package javacalls.vm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.AnnotationNode;

/** The methods that the machine carries out itself, and those that `javacalls.jdk.Replacements` stands in for. */
final class Natives {
    /** Takes the receiver, if there is one, and the arguments. A boolean may be returned as such. */
    interface Body {
        Object run(Object[] arguments);
    }

    private final Machine machine;
    /** By class and method name. */
    private final Map<String, Body> bodies = new HashMap<>();
    private final Map<String, List<Method>> replacements = new HashMap<>();

    Natives(Machine machine) {
        this.machine = machine;
        new Intrinsics(machine).all().forEach((name, body) -> bodies.put(ClassFiles.MODELS + "Vm." + name, body));
        addObject();
        addClass();
        addSystem();
        for (Method method : machine.classes.named(ClassFiles.MODELS + "Replacements").methods.values()) {
            for (AnnotationNode annotation : method.node.invisibleAnnotations == null
                                                 ? List.<AnnotationNode>of()
                                                 : method.node.invisibleAnnotations) {
                for (Object name : (List<?>)annotation.values.get(1)) {
                    replacements.computeIfAbsent(name.toString(), unused -> new ArrayList<>()).add(method);
                }
            }
        }
    }

    void link(Method method) {
        if (method.isLinked) {
            return;
        }
        method.isLinked = true;
        String name = method.owner.name + "." + method.name;
        method.nativeBody = bodies.get(name);
        List<org.objectweb.asm.Type> parameters = List.of(method.parameters());
        for (Method candidate : replacements.getOrDefault(name, List.of())) {
            List<org.objectweb.asm.Type> taken = List.of(candidate.parameters());
            if (candidate.argumentSlots == method.argumentSlots &&
                taken.subList(method.isStatic() ? 0 : 1, taken.size()).equals(parameters)) {
                method.replacement = candidate;
            }
        }
    }

    private void add(String owner, String names, Body body) {
        for (String name : names.split(" ")) {
            bodies.put(owner + "." + name, body);
        }
    }

    private Object unknownText() {
        return machine.host.create(machine.classes.string, machine.input());
    }

    private void addObject() {
        add("java/lang/Object", "<init> finalize", arguments -> null);
        add("java/lang/Object", "getClass", arguments -> machine.host.classObject(machine.memory.typeOf(arguments[0])));
        add("java/lang/Object", "toString", arguments -> unknownText());
        add("java/lang/Object", "equals",
            arguments -> arguments[1] instanceof Unknown other ? other.derived() : arguments[0].equals(arguments[1]));
        add("java/lang/Object", "hashCode", this::identityHashCode);
        add("java/lang/Enum", "hashCode", this::identityHashCode);
        add("java/lang/System", "identityHashCode", this::identityHashCode);
        add("java/lang/Object", "clone", arguments -> {
            HeapObject original = machine.state.get((Ref)arguments[0]);
            if (original.type.element != null) {
                machine.memory.access((Ref)arguments[0], null, false);
            }
            original.type.instanceFields.forEach(field -> machine.memory.access((Ref)arguments[0], field, false));
            Ref copy = machine.memory.add(original.type, machine.userSite(),
                                          original.slots == null ? null : original.slots.clone());
            machine.state.get(copy).length = original.length;
            return copy;
        });
        add("java/lang/Throwable", "fillInStackTrace printStackTrace setStackTrace", arguments -> arguments[0]);
        add("java/lang/Throwable", "getStackTrace getSuppressed", arguments -> machine.input());
        add("java/lang/NullPointerException", "fillInStackTrace", arguments -> arguments[0]);
        add("java/lang/NullPointerException", "getMessage", arguments -> machine.input());
        // With all identity hash codes alike, a bin would become a tree, which needs reflection.
        add("java/util/HashMap", "treeifyBin", arguments -> null);
    }

    /** Hash tables get the same code for all objects. The program gets one of which it can learn only the order. */
    private Object identityHashCode(Object[] arguments) {
        for (Frame frame = machine.thread.top; frame != null && !frame.method.isUsers(); frame = frame.caller) {
            if (frame.method.owner.isJdk() && frame.method.owner.name.matches("java/util/(.*Hash|Immutable).*")) {
                machine.abstraction.assumptions.add("hash tables go through their objects in one fixed order");
                return 0;
            }
        }
        if (!(arguments[0] instanceof Ref object)) {
            return arguments[0] == null ? 0 : machine.input();
        }
        if (machine.isSampling()) {
            return ((machine.state.get(object).birth.serial() + 1) * 0x9E3779B1 ^ machine.state.salt) * 0x85EBCA6B >>>
                1;
        }
        return new Unknown(machine.userSite(), false, 0, Integer.MAX_VALUE, object);
    }

    private void addClass() {
        add("java/lang/Class", "desiredAssertionStatus", arguments -> {
            if (!typeOf(arguments[0]).isJdk()) {
                machine.abstraction.assumptions.add("assertions are off");
            }
            return 0;
        });
        add("java/lang/Class", "getName",
            arguments -> machine.host.literal(typeOf(arguments[0]).name.replace('/', '.')));
        add("java/lang/Class", "getSimpleName",
            arguments -> machine.host.literal(typeOf(arguments[0]).name.replaceAll(".*[/$]\\d*", "")));
        add("java/lang/Class", "getComponentType componentType",
            arguments -> classObject(typeOf(arguments[0]).element));
        add("java/lang/Class", "getSuperclass", arguments -> classObject(typeOf(arguments[0]).parent));
        add("java/lang/Class", "isArray", arguments -> typeOf(arguments[0]).element != null);
        add("java/lang/Class", "cast", arguments -> arguments[1]);
        add("java/lang/Class", "isInstance",
            arguments
            -> arguments[1] instanceof Unknown unknown
                   ? unknown.derived()
                   : (Object)(arguments[1] != null &&
                              machine.memory.typeOf(arguments[1]).isSubtypeOf(typeOf(arguments[0]))));
        add("java/lang/Class", "getEnumConstants", this::enumConstants);
        add("java/util/EnumMap", "getKeyUniverse", this::enumConstants);
        add("java/util/EnumSet", "getUniverse", this::enumConstants);
        add("java/lang/reflect/Array", "newInstance", arguments -> {
            if (arguments[0] instanceof Unknown || arguments[1] instanceof Ref) {
                return machine.input();
            }
            return machine.memory.allocateArray(machine.classes.arrayOf(typeOf(arguments[0])), arguments[1]);
        });
    }

    private Object enumConstants(Object[] arguments) {
        if (arguments[0] instanceof Unknown unknown) {
            return unknown;
        }
        Method values = typeOf(arguments[0]).resolve("values()");
        if (values != null) {
            machine.calls.enterAdapted(values);
        }
        return null;
    }

    private Object classObject(Type type) {
        return type == null ? null : machine.host.classObject(type);
    }

    private Type typeOf(Object classObject) {
        machine.memory.typeOf(classObject);
        return (Type)((Constant)classObject).value();
    }

    private void addSystem() {
        add("java/lang/System", "arraycopy", this::copyArray);
        add("java/lang/System", "nanoTime", arguments -> time(1));
        add("java/lang/System", "currentTimeMillis", arguments -> time(1_000_000));
        add("java/lang/System", "lineSeparator", arguments -> machine.host.literal("\n"));
        add("java/lang/Runtime", "getRuntime",
            arguments -> new Constant(machine.classes.named("java/lang/Runtime"), "the runtime"));
        add("java/lang/Runtime", "availableProcessors", arguments -> {
            machine.leaveOut("the program asks for the number of processors, and was checked with 4");
            return 4;
        });
        Body exit = arguments -> {
            machine.schedulingPoint();
            machine.noteEffect();
            machine.state.exclusive = machine.thread.object;
            return machine.state.hasExited = true;
        };
        add("java/lang/System", "exit", exit);
        add("java/lang/Runtime", "exit halt", exit);
    }

    private Object time(long unit) {
        if (machine.thread.top.method.owner.name.equals("java/util/ImmutableCollections")) {
            return 1L;
        }
        if (!machine.isSampling()) {
            return machine.input();
        }
        machine.state.clock += machine.random.nextInt(20_000_000);
        return machine.state.clock / unit;
    }

    private Object copyArray(Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof Unknown unknown) {
                throw machine.lose(unknown, "what is copied here");
            }
        }
        int count = (Integer)arguments[4];
        machine.memory.typeOf(arguments[0]);
        machine.memory.typeOf(arguments[2]);
        Ref from = (Ref)arguments[0];
        Ref to = (Ref)arguments[2];
        int start = (Integer)arguments[1];
        int offset = (Integer)arguments[3];
        if ((start | offset | count) < 0 || count > machine.state.get(from).length - start ||
            count > machine.state.get(to).length - offset) {
            throw new Machine.Raise("java/lang/ArrayIndexOutOfBoundsException");
        }
        machine.memory.access(from, null, false);
        machine.memory.access(to, null, true);
        machine.effort.spend(count);
        Object[] source = machine.state.get(from).slots;
        Object[] elements = source == null ? null : Arrays.copyOfRange(source, start, start + count);
        for (int i = 0; i < count && machine.state.get(to).slots != null; ++i) {
            machine.memory.store(to, offset + i, elements == null ? machine.input() : elements[i]);
        }
        return null;
    }
}
