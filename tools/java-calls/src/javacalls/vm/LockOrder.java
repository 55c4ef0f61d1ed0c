package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javacalls.jdk.Vm;
import javacalls.vm.LockUse.Kind;
import javacalls.vm.LockUse.Lock;
import javacalls.vm.Operands.Operand;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Proves deadlock freedom for any number of threads and any data, without running anything. Threads may wait only for
 * locks, which they take in one order, except that `main` may wait for threads and tasks while it holds none. A call
 * may go to any class of which the reached code makes an object (Bacon and Sweeney's rapid type analysis).
 */
final class LockOrder {
    /** The argument does not work for this code. */
    static final class Unclear extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unclear(Site site) {
            super(String.valueOf(site), null, false, false);
        }
    }

    private static final int MOST_CONTEXTS = 50_000;
    private static final int LONGEST_PATH = 60;
    /** After any of these, a future may never get its result. */
    private static final String DROPS_TASKS = "shutdownNow|getQueue|invokeAny|schedule.*|take";
    /** A thread's own `Thread`, which it could join, must not get further than a call of one of these. */
    private static final String HARMLESS_ON_SELF =
        "getName|getId|threadId|interrupt|isInterrupted|isDaemon|getPriority";

    /** A method, entered with these locks, whose paths start at its own arguments. */
    private record Context(Method method, Set<Lock> held, boolean isMain) {
    }

    /** A call that goes by its receiver's class. */
    private record Dispatch(Site site, Method declared, Type bound, Set<Lock> held, boolean isMain) {
    }

    private final Machine machine;
    private final Classes classes;
    private final boolean isLibrary;
    private final Operands operands;
    private final Map<Method, LockUse> uses = new HashMap<>();
    private final Set<Context> contexts = new HashSet<>();
    private final Deque<Context> open = new ArrayDeque<>();
    private final Set<Type> made = new LinkedHashSet<>();
    private final Set<Dispatch> dispatches = new LinkedHashSet<>();
    /** For each lock, those that are waited for while it is held. */
    private final Map<Lock, Set<Lock>> inner = new HashMap<>();
    /** What `main` waits for, and what some code makes it unsafe to wait for. Both are phrases of {@link Vm}. */
    private final Set<String> awaited = new HashSet<>();
    private final Set<String> unsafe = new HashSet<>();

    LockOrder(Machine machine) {
        this.machine = machine;
        classes = machine.classes;
        isLibrary = machine.launch.main() == null;
        operands = new Operands(classes, isLibrary);
    }

    static List<String> assumptions(boolean isLibrary) {
        List<String> all = new ArrayList<>(
            List.of("input, output and the other parts of the JDK that are not read return",
                    "a loop that holds no lock, or that counts or iterates, is not waiting for another thread"));
        if (isLibrary) {
            all.add("callers hold no lock, and their subclasses, equals, hashCode and compareTo take none");
        }
        return all;
    }

    boolean isAcyclic() {
        try {
            List.of("java/lang/Thread", "java/lang/String").forEach(name -> make(classes.named(name), null));
            if (isLibrary) {
                classes.users.forEach(this::offer);
            } else {
                start(machine.launch.main());
            }
            while (!open.isEmpty()) {
                visit(open.poll());
            }
        } catch (Unclear unclear) {
            return false;
        }
        Map<Lock, Boolean> isDone = new HashMap<>();
        return awaited.stream().noneMatch(unsafe::contains) &&
            inner.keySet().stream().noneMatch(lock -> leadsToCycle(lock, isDone));
    }

    private void start(Method main) {
        if (!main.isStatic()) {
            throw new Unclear(null);
        }
        initialise(main.owner, Set.of(), true);
        enter(main, Set.of(), true);
    }

    private void offer(Type type) {
        initialise(type, Set.of(), false);
        make(type, null);
        for (Type ancestor : type.supertypes) {
            for (Method method : ancestor.methods.values()) {
                boolean isRead = ancestor == type || (ancestor.origin != Type.Origin.OPAQUE &&
                                                      ancestor.origin != Type.Origin.USER && method.has(ACC_PUBLIC));
                if (isRead && !method.has(ACC_PRIVATE | ACC_ABSTRACT) && !method.name.equals("<clinit>") &&
                    !ancestor.name.matches("java/lang/(Throwable|Enum)")) {
                    call(null, method, Set.of(), false);
                }
            }
        }
    }

    private void enter(Method method, Set<Lock> held, boolean isMain) {
        Context context = new Context(method, held, isMain);
        if (contexts.add(context)) {
            open.add(context);
        }
        if (contexts.size() > MOST_CONTEXTS) {
            throw new Unclear(null);
        }
    }

    private void visit(Context context) {
        LockUse use = uses.computeIfAbsent(context.method, method -> new LockUse(method, operands));
        for (Site site : context.method.code()) {
            if (use.heldAt(site) == null) {
                continue;
            }
            Set<Lock> held = new HashSet<>(context.held);
            held.addAll(use.heldAt(site));
            Lock lock = use.lockAt(site);
            if (lock != null) {
                // Code that is not read may take the monitor of such an object.
                Type locked = lock.object().type();
                require(lock.kind() != Kind.MONITOR || locked.origin != Type.Origin.OPAQUE || locked.isInterface() ||
                            locked.element != null ||
                            locked.name.matches("java/lang/(Object|Class)|java/io/PrintStream"),
                        site);
                if (!LockUse.lockCall(site).matches("unlock|tryLock")) {
                    acquire(lock, held);
                }
            } else if (site.opcode >= INVOKEVIRTUAL && site.opcode <= INVOKEDYNAMIC) {
                visitCall(use, site, held, context.isMain);
            } else if (site.opcode == NEW) {
                make(classes.named(((TypeInsnNode)site.node).desc), site);
                initialise(classes.named(((TypeInsnNode)site.node).desc), held, context.isMain);
            } else if (site.node instanceof FieldInsnNode access && site.opcode <= PUTSTATIC) {
                Field field = classes.named(access.owner).field(access.name);
                require(field != null, site);
                initialise(field.owner, held, context.isMain);
            } else if (site.node instanceof LdcInsnNode load && load.cst instanceof org.objectweb.asm.Type type &&
                       type.getSort() == org.objectweb.asm.Type.OBJECT &&
                       (classes.named(type.getInternalName()).access & ACC_ENUM) != 0) {
                initialise(classes.named(type.getInternalName()), held, context.isMain);
            } else if (!context.method.owner.isJdk() && !context.method.owner.name.startsWith(ClassFiles.MODELS)) {
                require(held.isEmpty() || !use.mayPoll(site), site);
            }
        }
    }

    private static void require(boolean holds, Site site) {
        if (!holds) {
            throw new Unclear(site);
        }
    }

    /** Whether the JDK, or a stand-in for it, has the instruction. */
    private static boolean isTrusted(Site site) {
        return site != null && site.method.owner.name.matches("(java|jdk|javacalls)/.*");
    }

    private void make(Type type, Site site) {
        if (!isTrusted(site) && type.isSubtypeOf("java/util/concurrent/Future")) {
            unsafe.add(Vm.RESULT);
        }
        if (!isTrusted(site) && type.isSubtypeOf("java/util/concurrent/Executor") ||
            (!type.isJdk() && type.isSubtypeOf("java/util/concurrent/ThreadFactory"))) {
            unsafe.addAll(List.of(Vm.RESULT, Vm.END));
        }
        if ((type.access & ACC_ABSTRACT) != 0 || !made.add(type)) {
            return;
        }
        if (!type.isJdk() && type.origin != Type.Origin.OPAQUE) {
            // Code that is not read would call such a class, or it is a lock of an unknown kind.
            for (Type ancestor : type.supertypes) {
                require(ancestor == classes.object || ancestor.isInterface() || ancestor.origin != Type.Origin.OPAQUE,
                        site);
                require(!ancestor.name.matches(
                            "java/util/concurrent/locks/.*|java/lang/(CharSequence|Appendable)|java/util/Formattable"),
                        site);
            }
        }
        if (isLibrary && type.isLambda && !isTrusted(site)) {
            type.methods.values().forEach(method -> enter(method, Set.of(), false));
        }
        List.copyOf(dispatches).forEach(dispatch -> dispatch(dispatch, type));
    }

    private void initialise(Type type, Set<Lock> held, boolean isMain) {
        Lock lock = new Lock(Kind.INITIALISATION, new Operand(type, type.name, null));
        if (type.initialiser() == null || held.contains(lock)) {
            return;
        }
        if (type.isJdk()) {
            enter(type.initialiser(), Set.of(), false);
        } else if (isLibrary || type != machine.launch.main().owner || contexts.isEmpty() || !isMain) {
            acquire(lock, held);
            Set<Lock> inside = passed(held, List.of());
            inside.add(lock);
            enter(type.initialiser(), inside, isMain);
        }
    }

    private void visitCall(LockUse use, Site site, Set<Lock> held, boolean isMain) {
        Method declared = machine.calls.linked(site);
        if (declared == null) {
            require(isTrusted(site), site);
            return;
        }
        List<Operand> arguments = use.top(site, declared.parameters().length + (declared.isStatic() ? 0 : 1));
        if (declared.owner.name.equals(ClassFiles.MODELS + "Vm")) {
            visitIntrinsic(site, declared, held, isMain);
            return;
        }
        if (!isTrusted(site)) {
            screen(site, declared, arguments, held);
        }
        if (declared.isStatic()) {
            initialise(declared.owner, held, isMain);
        }
        Set<Lock> inside = passed(held, arguments);
        if (declared.isStatic() || site.opcode == INVOKESPECIAL || declared.has(ACC_PRIVATE)) {
            call(site, declared, inside, isMain);
            return;
        }
        // An object of a class that is not read need not have been made here.
        if (declared.owner.origin == Type.Origin.OPAQUE && !declared.owner.isInterface() ||
            declared.owner.origin == Type.Origin.VALUE) {
            call(site, declared, inside, isMain);
        }
        Operand receiver = arguments.get(0);
        Type bound = receiver.type().isSubtypeOf(declared.owner) && receiver.type().origin != Type.Origin.MODEL
                         ? receiver.type()
                         : declared.owner;
        Dispatch dispatch = new Dispatch(site, declared, bound, inside, isMain);
        if (receiver.home() != null && receiver.type().isSubtypeOf(declared.owner)) {
            dispatch(dispatch, receiver.type());
        } else if (dispatches.add(dispatch)) {
            List.copyOf(made).forEach(type -> dispatch(dispatch, type));
        }
    }

    /** For calls that the program makes. */
    private void screen(Site site, Method declared, List<Operand> arguments, Set<Lock> held) {
        String name = declared.name;
        if (declared.owner.isJdk()) {
            require(!name.matches("parallel.*|compareAndSet|getAndSet|tryAcquire") &&
                        !(name.equals("stream") && declared.owner.name.endsWith("StreamSupport")),
                    site);
            require(!declared.owner.name.endsWith("/CompletableFuture"), site);
            if (name.matches(DROPS_TASKS)) {
                unsafe.add(Vm.RESULT);
            }
            if (name.equals("currentThread") &&
                !(site.method.code()[site.index + 1].node instanceof MethodInsnNode next &&
                  next.name.matches(HARMLESS_ON_SELF))) {
                unsafe.add(Vm.END);
            }
        }
        // A library's caller may pass in any of the JDK's objects.
        if (isLibrary && declared.owner.isJdk() && !declared.isStatic()) {
            require(!declared.node.exceptions.contains("java/lang/InterruptedException") &&
                        !name.matches("await.*|join|close"),
                    site);
            make(declared.owner, site);
        }
        if (isLibrary && !held.stream().allMatch(lock -> lock.kind() == Kind.INITIALISATION)) {
            require(!mayReachCaller(declared, arguments), site);
        }
    }

    /** Whether a library's call may run code that its caller has written. */
    private boolean mayReachCaller(Method declared, List<Operand> arguments) {
        boolean prints = declared.name.matches("append|valueOf|print.*|format.*|toString|join");
        for (int index = 0; index < arguments.size(); ++index) {
            Operand argument = arguments.get(index);
            boolean isReceiver = index == 0 && !declared.isStatic();
            boolean isOpen = argument.home() == null && (argument.type().access & ACC_ABSTRACT) != 0;
            boolean isAnything =
                argument.type() == classes.object && prints &&
                (isReceiver || declared.parameters()[index - (declared.isStatic() ? 0 : 1)].getSort() >=
                                   org.objectweb.asm.Type.ARRAY);
            boolean isLock = argument.type().name.startsWith("java/util/concurrent/locks/");
            if (!isLock && (isReceiver ? isAnything || (isOpen && declared.isAbstract() &&
                                                        !declared.owner.name.equals("java/util/Iterator"))
                                       : declared.owner.isJdk() &&
                                             (isOpen || isAnything || (prints && argument.type().element != null)))) {
                return true;
            }
        }
        return false;
    }

    private void visitIntrinsic(Site site, Method declared, Set<Lock> held, boolean isMain) {
        String owner = site.method.owner.simpleName();
        if (declared.name.equals("start")) {
            enter(classes.named("java/lang/Thread").resolve("live(Ljava/lang/Thread;)"), Set.of(), false);
        } else if (declared.name.equals("block") && !site.method.name.equals("nextTask")) {
            require(isMain && held.isEmpty() && owner.matches("Thread|ThreadPoolExecutor|Promise") &&
                        !site.method.name.equals("await"),
                    site);
            awaited.add(owner.equals("Promise") ? Vm.RESULT : Vm.END);
        }
        // It runs a function under a lock of its own.
        require(!declared.name.equals("indivisible") || !owner.equals("ConcurrentHashMap"), site);
    }

    private void dispatch(Dispatch dispatch, Type receiver) {
        if (receiver.isSubtypeOf(dispatch.bound)) {
            call(dispatch.site, Calls.dispatch(dispatch.declared, receiver), dispatch.held, dispatch.isMain);
        }
    }

    private void call(Site site, Method target, Set<Lock> held, boolean isMain) {
        machine.calls.natives.link(target);
        Type.Origin origin = target.owner.origin;
        if (target.nativeBody != null) {
            return;
        }
        if (target.replacement != null) {
            enter(target.replacement, held, isMain);
        } else if (origin == Type.Origin.OPAQUE || origin == Type.Origin.VALUE) {
            require(isTrusted(site) || isLeaf(target), site);
            if (!target.isStatic() && !target.isConstructor() &&
                target.owner.name.matches("java/io/PrintStream|java/lang/StringBuffer")) {
                acquire(new Lock(Kind.MONITOR, new Operand(target.owner, "@0", null)), held);
            }
        } else if (target.node.instructions.size() > 0) {
            enter(target, held, isMain);
        } else {
            require(isTrusted(site), site);
        }
    }

    /** Whether code that is not read neither waits, nor gets or returns an object that could run other code. */
    private boolean isLeaf(Method method) {
        List<org.objectweb.asm.Type> passed = new ArrayList<>(List.of(method.parameters()));
        passed.add(method.result());
        boolean onlyCompares =
            method.owner.origin == Type.Origin.VALUE && method.name.matches("equals|compareTo|contains|replace");
        return OpaqueCalls.hazardOf(method).isEmpty() && !method.isAbstract() &&
            (onlyCompares || passed.stream().allMatch(this::isInert));
    }

    private boolean isInert(org.objectweb.asm.Type given) {
        org.objectweb.asm.Type plain = given.getSort() == org.objectweb.asm.Type.ARRAY ? given.getElementType() : given;
        Type type = plain.getSort() == org.objectweb.asm.Type.OBJECT ? classes.named(plain.getInternalName()) : null;
        return type == null || type.origin == Type.Origin.VALUE ||
            (type.origin == Type.Origin.OPAQUE && type != classes.object && !type.isInterface());
    }

    /** The locks as a callee knows them. */
    private static Set<Lock> passed(Set<Lock> held, List<Operand> arguments) {
        Set<Lock> inside = new HashSet<>();
        for (Lock lock : held) {
            String path = lock.object().path();
            String known = path == null || path.startsWith("@") ? null : path;
            for (int index = 0; known == null && path != null && index < arguments.size(); ++index) {
                String start = arguments.get(index).path();
                if (start != null && (path + ".").startsWith(start + ".") && path.length() < LONGEST_PATH) {
                    known = "@" + index + path.substring(start.length());
                }
            }
            inside.add(new Lock(lock.kind(), new Operand(lock.object().type(), known, lock.object().home())));
        }
        return inside;
    }

    private void acquire(Lock lock, Set<Lock> held) {
        String path = lock.object().path();
        boolean isReentrant = lock.kind() != Kind.LOCK || lock.object().type().name.endsWith("/ReentrantLock");
        if (!isReentrant || path == null ||
            held.stream().noneMatch(other -> other.kind() == lock.kind() && path.equals(other.object().path()))) {
            held.forEach(other -> inner.computeIfAbsent(other, key -> new HashSet<>()).add(lock));
        }
    }

    private boolean leadsToCycle(Lock lock, Map<Lock, Boolean> isDone) {
        Boolean known = isDone.putIfAbsent(lock, false);
        if (known != null) {
            return !known;
        }
        for (Lock wanted : inner.get(lock)) {
            for (Lock other : inner.keySet()) {
                if (mayBeSame(wanted, other) && leadsToCycle(other, isDone)) {
                    return true;
                }
            }
        }
        isDone.put(lock, true);
        return false;
    }

    private boolean mayBeSame(Lock first, Lock second) {
        Operand left = first.object();
        Operand right = second.object();
        if (first.kind() != second.kind() ||
            (left.home() != null && right.home() != null && left.home() != right.home())) {
            return false;
        }
        if (first.kind() == Kind.INITIALISATION || (isClass(left) && isClass(right))) {
            return left.path().equals(right.path());
        }
        // A field of type `Lock` may hold half of a read-write lock.
        if (first.kind() == Kind.LOCK) {
            return true;
        }
        if (left.home() != null || right.home() != null) {
            return left.home() != null ? left.type().isSubtypeOf(right.type()) : right.type().isSubtypeOf(left.type());
        }
        return left.type().isSubtypeOf(right.type()) || right.type().isSubtypeOf(left.type()) ||
            left.type().isInterface() || right.type().isInterface();
    }

    private static boolean isClass(Operand operand) {
        return operand.path() != null && operand.path().endsWith(".class");
    }
}
