package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javacalls.jdk.Vm;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Calls, returns, exceptions and the initialisation of classes. */
final class Calls {
    private static final int DEEPEST_STACK = 300;

    private final Machine machine;
    final Natives natives;
    private final OpaqueCalls opaque;
    private final Map<Type, Site> rootSites = new HashMap<>();
    private final Map<Method, Method> adapters = new HashMap<>();

    Calls(Machine machine) {
        this.machine = machine;
        natives = new Natives(machine);
        opaque = new OpaqueCalls(machine);
    }

    /** Stands for the making of something that is the same whichever thread first needs it. */
    Site rootSite(Type type) {
        return rootSites.computeIfAbsent(
            type,
            key
            -> new Site(new Method(key, new MethodNode(ACC_STATIC, "<clinit>", "()V", null, null)), 0, 0, NOP, null));
    }

    void invoke(Frame frame, Site site) {
        Method declared = declaredAt(site);
        if (declared.isStatic() && !isInitialised(declared.owner)) {
            return;
        }
        int base = frame.top - declared.argumentSlots;
        Type receiver = declared.isStatic() ? null : machine.memory.typeOf(frame.slots[base]);
        boolean isKnown = declared.isStatic() || receiver != null;
        Method target = receiver == null || site.opcode == INVOKESPECIAL ? declared : dispatch(declared, receiver);
        natives.link(target);
        boolean isAtomic = false;
        if (receiver != null && receiver.isConcurrentCollection && !target.isUsers()) {
            isAtomic = true;
            if (!frame.isAtomic && machine.state.get((Ref)frame.slots[base]).isShared) {
                machine.poll();
            }
        }
        frame.top = base;
        Type.Origin origin = target.owner.origin;
        boolean isRead = origin != Type.Origin.OPAQUE && origin != Type.Origin.VALUE &&
                         target.node.instructions.size() > 0 &&
                         (receiver == null || receiver.origin != Type.Origin.OPAQUE || target.owner.isInterface());
        if (target.replacement != null && (isKnown || origin == Type.Origin.OPAQUE)) {
            enter(target.replacement, frame.slots, base, false);
        } else if (isKnown && isRead && target.nativeBody == null) {
            enter(target, frame.slots, base, isAtomic);
        } else {
            Object[] arguments = argumentsOf(target, frame.slots, base);
            Object result = isKnown && target.nativeBody != null     ? target.nativeBody.run(arguments)
                            : isKnown && origin == Type.Origin.VALUE ? machine.host.call(target, arguments, opaque)
                                                                     : opaque.call(target, arguments);
            // A native may have called something in its turn.
            if (machine.thread.top == frame) {
                frame.push(result instanceof Boolean truth ? (Object)(truth ? 1 : 0) : result, target.resultSlots);
                ++frame.pc;
            }
        }
    }

    /** Null if the method, or the kind of dynamic call, is not known. */
    Method linked(Site site) {
        if (site.link == null) {
            site.link = site.node instanceof MethodInsnNode call
                            ? machine.classes.named(call.owner).resolve(Method.keyOf(call.name, call.desc))
                            : machine.generator.link(site);
        }
        return (Method)site.link;
    }

    private Method declaredAt(Site site) {
        if (linked(site) == null) {
            throw machine.lose((site.node instanceof MethodInsnNode call
                                    ? machine.classes.named(call.owner).simpleName() + "." + call.name
                                    : "this dynamic call") +
                               " is not modelled");
        }
        return (Method)site.link;
    }

    /** A user's class overrides nothing that a stand-in keeps to itself. */
    static Method dispatch(Method declared, Type receiver) {
        if (declared.has(ACC_PRIVATE | ACC_FINAL)) {
            return declared;
        }
        Type type = receiver;
        while (declared.owner.origin == Type.Origin.MODEL && !declared.has(ACC_PUBLIC | ACC_PROTECTED) &&
               type.origin != Type.Origin.MODEL) {
            type = type.parent;
        }
        Method target = type.resolve(declared.key);
        return target == null ? declared : target;
    }

    /** One for each parameter, after the receiver. */
    private static Object[] argumentsOf(Method method, Object[] slots, int base) {
        Object[] arguments = new Object[method.argumentSlots];
        int count = 0;
        for (int slot = 0; slot < method.argumentSlots; slot += method.isWide(slot) ? 2 : 1) {
            arguments[count++] = slots[base + slot];
        }
        return count == arguments.length ? arguments : Arrays.copyOf(arguments, count);
    }

    /** Pushes a frame, with its arguments from `slots`. */
    void enter(Method method, Object[] slots, int base, boolean isAtomic) {
        Frame caller = machine.thread.top;
        if (caller.depth >= DEEPEST_STACK) {
            throw machine.lose("calls are nested more than " + DEEPEST_STACK + " deep");
        }
        boolean isPartOfAtomic = method.owner.origin == Type.Origin.MODEL || (caller.isAtomic && method.owner.isJdk());
        Frame frame = new Frame(method, caller, isAtomic || isPartOfAtomic, machine.state.version);
        System.arraycopy(slots, base, frame.slots, 0, method.argumentSlots);
        machine.thread.top = frame;
    }

    /** For a native that returns an object, and passes its call on. All its arguments are objects. */
    void enterAdapted(Method method, Object... arguments) {
        enter(adapters.computeIfAbsent(method, machine.generator::adapter), arguments, 0, false);
    }

    void leave(Object result) {
        Method method = machine.thread.top.method;
        Frame caller = pop();
        // The instruction that needed a class is run again.
        if (caller != null && !method.name.equals("<clinit>")) {
            caller.push(result, method.resultSlots);
            ++caller.pc;
        }
    }

    private Frame pop() {
        Frame frame = machine.thread.top;
        if (frame.monitor != null) {
            machine.monitors.exit(frame.monitor);
        }
        if (frame.method.name.equals("<clinit>")) {
            Ref statics = (Ref)machine.state.root(frame.method.owner.root);
            machine.state.own(statics).owner = null;
            machine.memory.share(statics);
            if (!frame.method.owner.isJdk()) {
                machine.noteRelease();
            }
        }
        return machine.thread.top = machine.own(frame.caller);
    }

    void raise(Ref exception) {
        Type type = machine.state.get(exception).type;
        for (Frame frame = machine.thread.top; frame != null; frame = pop()) {
            for (Method.Handler handler : frame.method.handlers()) {
                if (handler.start() <= frame.pc && frame.pc < handler.end() &&
                    (handler.type() == null || type.isSubtypeOf(machine.classes.named(handler.type())))) {
                    frame.pc = handler.target();
                    frame.top = frame.method.node.maxLocals;
                    frame.push(exception);
                    return;
                }
            }
            if (frame.method.name.equals("<clinit>")) {
                throw machine.lose("the static initialiser of " + frame.method.owner.simpleName() + " throws " +
                                   type.simpleName());
            }
        }
    }

    /** If not, its initialiser has now been entered. */
    boolean isInitialised(Type type) {
        if (type.root < 0) {
            return true;
        }
        Ref statics = (Ref)machine.state.root(type.root);
        Ref owner = statics == null ? null : machine.state.get(statics).owner;
        if (statics != null && (owner == null || owner.equals(machine.thread.object))) {
            return true;
        }
        if (type.initialiser() == null) {
            machine.memory.share(machine.memory.allocateStatics(type));
            return true;
        }
        if (statics != null || !type.isJdk()) {
            machine.schedulingPoint();
        }
        if (statics != null) {
            throw machine.block(new JavaThread.Wait(Vm.INITIALISATION, statics, List.of(owner), false));
        }
        machine.state.own(machine.memory.allocateStatics(type)).owner = machine.thread.object;
        if (!type.isJdk()) {
            machine.noteEffect();
        }
        enter(type.initialiser(), new Object[0], 0, type.isJdk());
        return false;
    }
}
