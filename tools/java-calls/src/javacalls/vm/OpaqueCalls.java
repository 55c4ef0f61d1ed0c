package javacalls.vm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;

/**
 * Calls of code that is not read. Such a call returns an unknown value or throws what it declares. If it could also
 * block, or run code of the program, nothing is proved.
 */
final class OpaqueCalls {
    private static final Pattern SYNCHRONISES = Pattern.compile(
        "java/util/concurrent/.*|java/lang/Thread(\\$|Builders).*|jdk/internal/misc/Unsafe.*|sun/misc/Unsafe.*|"
        + "java/lang/invoke/VarHandle.*");
    private static final Pattern REFLECTS = Pattern.compile(
        "java/lang/reflect/(Method.invoke|Constructor.newInstance|Field.set(?!Accessible).*|Proxy.newProxyInstance)|"
        + "java/lang/Class.(newInstance|forName)|java/lang/invoke/MethodHandle.invoke.*|java/util/ServiceLoader.load.*|"
        + "java/io/Object(In|Out)putStream.(read|write)Object|java/lang/ThreadGroup.interrupt|java/beans/.*");
    private static final Pattern MAY_WAIT = Pattern.compile(
        "java/io/Piped.*|java/net/(Server|Datagram|Multicast)?Socket\\..*|java/nio/channels/.*|java/rmi/.*|"
        + "java/lang/(Process.waitFor|ProcessBuilder.start|Runtime.exec|ref/ReferenceQueue.remove)|"
        + "java/sql/DriverManager.*|"
        + "com/sun/net/.*|.*\\.invokeAndWait");
    private static final Pattern ONLY_READS =
        Pattern.compile("write.*|print.*|append|format.*|<init>|update|log.*|valueOf");

    /** Why a call cannot be followed, or what else it may do. Empty if it is harmless. */
    private final Map<Method, String> hazards = new HashMap<>();
    private final Map<Type, Boolean> callable = new HashMap<>();
    private final Machine machine;

    OpaqueCalls(Machine machine) {
        this.machine = machine;
    }

    Object call(Method method, Object[] arguments) {
        Type.Origin origin = method.owner.origin;
        boolean isOwn = origin == Type.Origin.USER || origin == Type.Origin.MODEL ||
                        (origin == Type.Origin.LIBRARY && !method.owner.isJdk());
        String hazard = hazards.computeIfAbsent(method, OpaqueCalls::hazardOf);
        if (!method.isStatic() && arguments[0] instanceof Unknown receiver && (isOwn || hazard.endsWith("modelled"))) {
            throw machine.lose(receiver, "the receiver of " + method);
        }
        boolean isImplemented = !method.isStatic() && arguments[0] instanceof Ref receiver && method.isAbstract() &&
                                machine.state.get(receiver).type.origin != Type.Origin.OPAQUE;
        if (isImplemented || hazard.endsWith("modelled") || (isOwn && !method.owner.name.startsWith("jdk/"))) {
            throw machine.lose(method + (method.has(Opcodes.ACC_NATIVE) ? " is native" : " is not modelled"));
        }
        if (method.owner.name.startsWith("jdk/internal/misc/CDS")) {
            return Field.zeroOf(method.result().getDescriptor().charAt(0));
        }
        if (!method.isStatic()) {
            respectMonitor(arguments[0]);
        }
        List<String> declared = method.node.exceptions;
        int outcome = machine.isSampling() || method.owner.name.endsWith("/PrintStream")
                          ? 0
                          : machine.choose(declared.size() + 1);
        if (outcome > 0) {
            machine.noteGuess(
                "sees " + method + " throw " + machine.classes.named(declared.get(outcome - 1)).simpleName(), null);
            throw new Machine.Raise(declared.get(outcome - 1));
        }
        machine.works = true;
        handOver(method, arguments);
        if (!hazard.isEmpty()) {
            machine.skip(method + hazard);
        }
        machine.abstraction.assumptions.add(
            "input, output and the other parts of the JDK that are not read return, and throw only what they declare");
        return method.node.desc.endsWith(")Z") ? machine.input().within(0, 1) : machine.input();
    }

    static String hazardOf(Method method) {
        String name = method.owner.name + "." + method.name;
        if (SYNCHRONISES.matcher(name).matches()) {
            return " is not modelled";
        }
        return REFLECTS.matcher(name).matches() ? " may run any code, by reflection"
        : MAY_WAIT.matcher(name).matches()      ? " may wait for another thread or process"
                                                : "";
    }

    /** The methods of an object may need its monitor, which matters if the program enters that too. */
    void respectMonitor(Object receiver) {
        Type type = machine.memory.typeOf(receiver);
        if (type == null || !machine.abstraction.locked.contains(type) ||
            type.name.matches("java/lang/(Object|Class|StringBuilder)")) {
            return;
        }
        Ref monitor = machine.monitors.of(receiver);
        if (type.name.equals("java/io/PrintStream") || type.name.equals("java/lang/StringBuffer")) {
            machine.monitors.enter(monitor);
            machine.monitors.exit(monitor);
        } else if (!machine.thread.object.equals(machine.state.get(monitor).owner)) {
            machine.leaveOut("a method of " + type.simpleName() +
                             " may need its monitor, which the program enters too");
        }
    }

    void handOver(Method method, Object[] arguments) {
        for (int i = 0; i < arguments.length; ++i) {
            if (arguments[i] instanceof Ref ref &&
                (i > 0 || method.isStatic() || machine.state.get(ref).type.origin == Type.Origin.USER)) {
                handOver(method, ref, 0);
            }
        }
    }

    private void handOver(Method method, Ref ref, int depth) {
        HeapObject object = machine.state.get(ref);
        if (object.type.element == null) {
            if (!method.owner.name.startsWith("jdk/internal/") &&
                callable.computeIfAbsent(object.type, this::mayBeUsed)) {
                machine.skip(method + " is not modelled, and may use the " +
                             (object.type.isLambda ? "lambda" : object.type.simpleName()) + " that it gets");
            }
        } else if (object.type.element.name.startsWith(";") || method.name.equals("toArray")) {
            if (!ONLY_READS.matcher(method.name).matches()) {
                machine.memory.forget(ref, machine.input());
            }
        } else if (depth < 3) {
            for (Object element : object.slots) {
                if (element instanceof Ref part) {
                    handOver(method, part, depth + 1);
                }
            }
        }
    }

    /** Whether the JDK could run code of the program on such an object, or change what the program sees of it. */
    private boolean mayBeUsed(Type type) {
        if (type.origin == Type.Origin.OPAQUE || type.origin == Type.Origin.VALUE ||
            type.name.matches("java/lang/(Enum|Record|Throwable|Number)")) {
            return false;
        }
        if (type.isLambda ||
            (type.isJdk() && !type.isSubtypeOf("java/lang/Throwable") && !type.isSubtypeOf("java/lang/Enum"))) {
            return true;
        }
        return mayBeUsed(type.parent) ||
            (!type.isJdk() && type.methods.values().stream().anyMatch(method -> overridesJdk(type, method)));
    }

    private static boolean overridesJdk(Type type, Method method) {
        return !method.isStatic() && !method.isConstructor() &&
            type.supertypes.stream().anyMatch(other
                                              -> other.origin != Type.Origin.USER &&
                                                     other.name.matches("javax?/.*|org/(xml|w3c)/.*|com/sun/.*") &&
                                                     other.methods.containsKey(method.key));
    }
}
