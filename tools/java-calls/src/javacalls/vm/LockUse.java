package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import javacalls.vm.Operands.Operand;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The locks that one method holds at each instruction. It must give them all up again, also when it throws. */
final class LockUse {
    enum Kind { MONITOR, LOCK, INITIALISATION }

    record Lock(Kind kind, Operand object) {
    }

    final Method method;
    private final Map<AbstractInsnNode, List<Operand>> stacks;
    private final Operands operands;
    /** Null where it is not reached. */
    private final List<List<Lock>> held;
    private final Deque<Integer> open = new ArrayDeque<>();

    /** Throws `LockOrder.Unclear`. */
    LockUse(Method method, Operands operands) {
        this.method = method;
        this.operands = operands;
        try {
            stacks = operands.of(method);
        } catch (org.objectweb.asm.tree.analysis.AnalyzerException failure) {
            throw new LockOrder.Unclear(method.code()[0]);
        }
        held = new ArrayList<>(Collections.nCopies(method.code().length, null));
        for (reach(0, List.of()); !open.isEmpty();) {
            follow(method.code()[open.pop()]);
        }
    }

    List<Lock> heldAt(Site site) {
        return held.get(site.index);
    }

    /** The last `count` values on the stack. */
    List<Operand> top(Site site, int count) {
        List<Operand> stack = stacks.get(site.node);
        return stack.subList(stack.size() - count, stack.size());
    }

    /** The name of a call on a `Lock`, and otherwise empty. */
    static String lockCall(Site site) {
        return site.node instanceof MethodInsnNode call &&
                call.owner.matches("java/util/concurrent/locks/(Lock|ReentrantLock|.*\\$(Read|Write)Lock)") &&
                call.name.matches("lock|lockInterruptibly|tryLock|unlock")
            ? call.name
            : "";
    }

    static boolean isHalfOfLock(AbstractInsnNode instruction) {
        return instruction instanceof MethodInsnNode call &&
            call.owner.matches("java/util/concurrent/locks/.*ReadWriteLock") && call.name.matches("(read|write)Lock");
    }

    /** The lock that an instruction takes or gives up, or null. */
    Lock lockAt(Site site) {
        if (site.opcode == Method.ENTER_OWN_MONITOR) {
            return new Lock(Kind.MONITOR, method.isStatic() ? operands.classObject(method.owner)
                                                            : new Operand(method.owner, "@0", null));
        }
        if (site.opcode == MONITORENTER) {
            return new Lock(Kind.MONITOR, top(site, 1).get(0));
        }
        return lockCall(site).isEmpty()
            ? null
            : new Lock(Kind.LOCK,
                       top(site, org.objectweb.asm.Type.getArgumentTypes(((MethodInsnNode)site.node).desc).length + 1)
                           .get(0));
    }

    private void reach(int index, List<Lock> locks) {
        if (held.get(index) == null) {
            held.set(index, locks);
            open.push(index);
        } else if (!held.get(index).equals(locks)) {
            throw new LockOrder.Unclear(method.code()[index]);
        }
    }

    private void follow(Site site) {
        List<Lock> before = heldAt(site);
        List<Lock> after = new ArrayList<>(before);
        Lock lock = lockAt(site);
        String call = lockCall(site);
        if (mayThrow(site)) {
            raise(site, before);
        }
        if (site.opcode >= IRETURN && site.opcode <= RETURN) {
            leave(site, before);
        } else if (site.opcode == MONITOREXIT) {
            after.remove(lastMonitor(site, before));
        } else if (call.equals("unlock")) {
            // A reader that unlocks as a writer would keep its lock.
            if (lock.object.path() == null || !after.remove(lock) || !halfAt(site).equals(firstHalf(lock))) {
                throw new LockOrder.Unclear(site);
            }
        } else if (lock != null) {
            after.add(lock);
        }
        if (!call.equals("tryLock")) {
            Liveness.successors(site).forEach(next -> reach(next, after));
            return;
        }
        Site test = method.code()[site.index + 1];
        if (test.opcode != IFEQ && test.opcode != IFNE) {
            throw new LockOrder.Unclear(site);
        }
        reach(test.operand, test.opcode == IFNE ? after : before);
        reach(test.index + 1, test.opcode == IFNE ? before : after);
    }

    private String halfAt(Site site) {
        AbstractInsnNode before = site.index == 0 ? null : method.code()[site.index - 1].node;
        return isHalfOfLock(before) ? ((MethodInsnNode)before).name : "";
    }

    private String firstHalf(Lock lock) {
        for (Site site : method.code()) {
            if (heldAt(site) != null && lock.equals(lockAt(site))) {
                return halfAt(site);
            }
        }
        return "";
    }

    private static int lastMonitor(Site site, List<Lock> locks) {
        for (int index = locks.size() - 1; index >= 0; --index) {
            if (locks.get(index).kind == Kind.MONITOR) {
                return index;
            }
        }
        throw new LockOrder.Unclear(site);
    }

    /** A field along a path is taken to be there, and not null. */
    private boolean mayThrow(Site site) {
        int opcode = site.opcode;
        if (site.node instanceof FieldInsnNode) {
            return opcode >= GETFIELD && top(site, opcode == GETFIELD ? 1 : 2).get(0).path() == null;
        }
        if (lockCall(site).matches("lock|unlock") || isHalfOfLock(site.node) ||
            (lockCall(site).equals("tryLock") && ((MethodInsnNode)site.node).desc.equals("()Z"))) {
            return false;
        }
        return (opcode >= IALOAD && opcode <= SALOAD) || (opcode >= IASTORE && opcode <= SASTORE) || opcode == IDIV ||
            opcode == LDIV || opcode == IREM || opcode == LREM || (opcode >= INVOKEVIRTUAL && opcode <= CHECKCAST) ||
            opcode == MONITORENTER || opcode == MULTIANEWARRAY;
    }

    private void raise(Site site, List<Lock> locks) {
        for (Method.Handler handler : method.handlers()) {
            if (handler.start() <= site.index && site.index < handler.end()) {
                reach(handler.target(), locks);
                if (handler.type() == null || handler.type().equals("java/lang/Throwable")) {
                    return;
                }
            }
        }
        leave(site, locks);
    }

    private void leave(Site site, List<Lock> locks) {
        if (locks.size() != (method.has(ACC_SYNCHRONIZED) ? 1 : 0)) {
            throw new LockOrder.Unclear(site);
        }
    }

    /** Whether a jump closes a loop that may be waiting for another thread: it neither counts nor iterates. */
    boolean mayPoll(Site jump) {
        if (!(jump.node instanceof JumpInsnNode) || jump.operand > jump.index) {
            return false;
        }
        boolean advances = false;
        boolean hasTest = false;
        for (int index = jump.operand; index <= jump.index; ++index) {
            Site site = method.code()[index];
            String called = site.node instanceof MethodInsnNode call ? call.name : "";
            if (!hasTest) {
                advances |= called.matches("hasNext|hasMoreElements") ||
                            (site.opcode == ILOAD && isCounted(site.operand, jump));
            }
            hasTest |= site.node instanceof JumpInsnNode;
        }
        return !advances;
    }

    private boolean isCounted(int local, Site jump) {
        for (int index = jump.operand; index <= jump.index; ++index) {
            if (method.code()[index].opcode == IINC && method.code()[index].operand == local) {
                return true;
            }
        }
        return false;
    }
}
