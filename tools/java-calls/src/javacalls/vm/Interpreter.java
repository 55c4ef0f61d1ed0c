// The formatter cannot read `case ... ->`.
// clang-format off
package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Runs the machine's thread until its step ends. An instruction pushes nothing before it can no longer be stopped. */
final class Interpreter {
    private static final Object[] CONSTANTS = {null, -1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0F, 1F, 2F, 0D, 1D};
    /** The size of a value, by its instruction's distance from ILOAD, ISTORE, IALOAD, IASTORE or IRETURN. */
    private static final int[] SIZES = {1, 2, 1, 2, 1, 1, 1, 1};
    private static final int ROUNDS_BEFORE_SPIN = 300;
    private static final int LONGEST_WALK_STEP = 20_000;

    private final Machine machine;
    private final Arithmetic arithmetic;
    private final Memory memory;
    /** The backward jumps of this step, and the frame as it was at the last outermost one. */
    private int rounds;
    private Frame lastRound;
    private boolean isOver;

    Interpreter(Machine machine) {
        this.machine = machine;
        arithmetic = new Arithmetic(machine);
        memory = machine.memory;
    }

    void run() {
        JavaThread thread = machine.thread;
        rounds = 0;
        lastRound = null;
        isOver = false;
        while (thread.top != null && !isOver && !thread.retries && !machine.state.hasExited) {
            Frame frame = thread.top;
            int top = frame.top;
            ++machine.effort.instructions;
            machine.effort.spend(1);
            try {
                try {
                    execute(frame, frame.code[frame.pc]);
                } catch (Machine.Raise raise) {
                    machine.calls.raise(memory.allocate(machine.classes.named(raise.getMessage())));
                }
            } catch (Machine.Stop stop) {
                frame.top = top;
                return;
            }
        }
    }

    private void execute(Frame frame, Site site) {
        int opcode = site.opcode;
        Object[] slots = frame.slots;
        switch (opcode) {
            case NOP -> {}
            case BIPUSH, SIPUSH -> frame.push(site.operand);
            case LDC -> loadConstant(frame, ((LdcInsnNode)site.node).cst);
            case ILOAD, FLOAD, ALOAD -> frame.push(slots[site.operand]);
            case LLOAD, DLOAD -> frame.push(slots[site.operand], 2);
            case ISTORE, LSTORE, FSTORE, DSTORE, ASTORE -> slots[site.operand] = frame.pop(SIZES[opcode - ISTORE]);
            case IALOAD, LALOAD, FALOAD, DALOAD, AALOAD, BALOAD, CALOAD, SALOAD -> {
                Object index = frame.pop();
                frame.push(memory.getElement(frame.pop(), index), SIZES[opcode - IALOAD]);
            }
            case IASTORE, LASTORE, FASTORE, DASTORE, AASTORE, BASTORE, CASTORE, SASTORE -> {
                Object value = frame.pop(SIZES[opcode - IASTORE]);
                Object index = frame.pop();
                memory.putElement(frame.pop(), index, value);
            }
            case POP, POP2 -> frame.top -= opcode - POP + 1;
            case DUP -> frame.push(slots[frame.top - 1]);
            case DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2 -> duplicate(frame, (opcode - DUP) / 3 + 1, (opcode - DUP) % 3);
            case SWAP -> {
                duplicate(frame, 1, 1);
                frame.pop();
            }
            case INEG, LNEG, FNEG, DNEG -> arithmetic.negate(frame, opcode);
            case IINC -> slots[site.operand] =
                arithmetic.apply(frame, IADD, slots[site.operand], ((IincInsnNode)site.node).incr);
            case LCMP, FCMPL, FCMPG, DCMPL, DCMPG -> arithmetic.compare(frame, opcode);
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> {
                if (!accessField(frame, site)) {
                    return;
                }
            }
            case NEW -> {
                if (!machine.calls.isInitialised(typeAt(site))) {
                    return;
                }
                frame.push(memory.allocate(typeAt(site)));
            }
            case NEWARRAY -> frame.push(memory.allocateArray(
                machine.classes.named("[" + "ZCFDBSIJ".charAt(site.operand - T_BOOLEAN)), frame.pop()));
            case ANEWARRAY -> frame.push(memory.allocateArray(machine.classes.arrayOf(typeAt(site)), frame.pop()));
            case MULTIANEWARRAY -> {
                MultiANewArrayInsnNode node = (MultiANewArrayInsnNode)site.node;
                frame.top -= node.dims;
                frame.push(allocateArrays(machine.classes.named(node.desc), slots, frame.top, node.dims));
            }
            case ARRAYLENGTH -> frame.push(memory.length(frame.pop()));
            case CHECKCAST -> {
                if (slots[frame.top - 1] != null &&
                    Boolean.FALSE.equals(isInstance(slots[frame.top - 1], typeAt(site)))) {
                    throw new Machine.Raise("java/lang/ClassCastException");
                }
            }
            case INSTANCEOF -> {
                Object value = frame.pop();
                Boolean fits = value == null ? Boolean.FALSE : isInstance(value, typeAt(site));
                frame.push(fits == null ? ((Unknown)value).derived() : (Object)(fits ? 1 : 0));
            }
            case MONITORENTER -> machine.monitors.enter(machine.monitors.of(frame.pop()));
            case MONITOREXIT -> machine.monitors.exit(machine.monitors.of(frame.pop()));
            case Method.ENTER_OWN_MONITOR -> {
                Object locked = frame.method.isStatic() ? machine.host.classObject(frame.method.owner) : slots[0];
                Ref monitor = machine.monitors.of(locked);
                machine.monitors.enter(monitor);
                frame.monitor = monitor;
            }
            default -> {
                if (opcode <= DCONST_1) {
                    Object constant = CONSTANTS[opcode - ACONST_NULL];
                    frame.push(constant, constant instanceof Long || constant instanceof Double ? 2 : 1);
                } else if (opcode <= LXOR) {
                    arithmetic.binary(frame, opcode);
                } else if (opcode <= I2S) {
                    arithmetic.convert(frame, opcode);
                } else {
                    transferControl(frame, site);
                    return;
                }
            }
        }
        ++frame.pc;
    }

    private void transferControl(Frame frame, Site site) {
        int opcode = site.opcode;
        switch (opcode) {
            case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE -> jumpIf(frame, arithmetic.holds(opcode - IFEQ, frame.pop(), 0));
            case IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE -> {
                Object right = frame.pop();
                jumpIf(frame, arithmetic.holds(opcode - IF_ICMPEQ, frame.pop(), right));
            }
            case IF_ACMPEQ, IF_ACMPNE -> jumpIf(frame, areSame(frame.pop(), frame.pop()) == (opcode == IF_ACMPEQ));
            case IFNULL, IFNONNULL -> jumpIf(frame, areSame(frame.pop(), null) == (opcode == IFNULL));
            case GOTO -> jumpIf(frame, true);
            case TABLESWITCH, LOOKUPSWITCH -> frame.pc = frame.method.indexOf(caseOf(site, frame.pop()));
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN -> machine.calls.leave(frame.pop(SIZES[opcode - IRETURN]));
            case RETURN -> machine.calls.leave(null);
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE, INVOKEDYNAMIC ->
                machine.calls.invoke(frame, site);
            case ATHROW -> {
                Object thrown = frame.pop();
                if (memory.typeOf(thrown) == null) {
                    throw machine.lose((Unknown)thrown, "the exception that is thrown here");
                }
                machine.calls.raise((Ref)thrown);
            }
            default -> throw machine.lose(frame.method + " has a subroutine, as only class files before Java 6 do");
        }
    }

    private void jumpIf(Frame frame, boolean jumps) {
        Site site = frame.site();
        frame.pc = jumps ? site.operand : frame.pc + 1;
        if (frame.pc <= site.index && !frame.isAtomic && machine.thread.indivisible == 0) {
            isOver = endsRound(frame, site);
        }
    }

    /** A loop without a scheduling point must still let the others run. It is stopped where it makes no headway. */
    private boolean endsRound(Frame frame, Site site) {
        if (machine.hasChosen() || (++rounds > LONGEST_WALK_STEP && machine.isSampling())) {
            return true;
        }
        if ((rounds < ROUNDS_BEFORE_SPIN && !site.spins) || frame.method.owner.isJdk()) {
            return false;
        }
        if (lastRound != null && lastRound.depth == frame.depth && lastRound.site() == frame.site() &&
            hasSameLocals(frame)) {
            machine.abstraction.hasChanged |= !site.spins;
            site.spins = true;
            return true;
        }
        if (lastRound == null || Integer.bitCount(rounds) == 1 || frame.depth < lastRound.depth ||
            (frame.depth == lastRound.depth && frame.pc < lastRound.pc)) {
            lastRound = frame.copy(null);
        }
        return false;
    }

    private boolean hasSameLocals(Frame frame) {
        BitSet live = frame.method.liveAt(frame.pc);
        return live.stream().allMatch(slot -> Objects.equals(frame.slots[slot], lastRound.slots[slot]));
    }

    private LabelNode caseOf(Site site, Object value) {
        TableSwitchInsnNode table = site.node instanceof TableSwitchInsnNode node ? node : null;
        LookupSwitchInsnNode lookup = table == null ? (LookupSwitchInsnNode)site.node : null;
        List<LabelNode> labels = table != null ? table.labels : lookup.labels;
        long index = value instanceof Unknown unknown ? machine.guess(labels.size() + 1, unknown)
                     : table != null                  ? (long)(Integer)value - table.min
                                                      : lookup.keys.indexOf(value);
        return index >= 0 && index < labels.size() ? labels.get((int)index) : table != null ? table.dflt : lookup.dflt;
    }

    private boolean areSame(Object left, Object right) {
        Unknown unknown = Unknown.among(left, right);
        if (unknown == null && left != null && right != null && !left.equals(right) && machine.host.isBox(left) &&
            machine.host.isBox(right)) {
            unknown = Unknown.among(machine.host.contentOf(left), machine.host.contentOf(right));
        }
        return unknown == null ? Objects.equals(left, right) : machine.guess(2, unknown) == 1;
    }

    /** Null if it is not known. */
    private Boolean isInstance(Object value, Type type) {
        Type actual = memory.typeOf(value);
        return actual == null ? null : actual.isSubtypeOf(type);
    }

    private static void duplicate(Frame frame, int size, int below) {
        int start = frame.top - size - below;
        System.arraycopy(frame.slots, start, frame.slots, start + size, size + below);
        System.arraycopy(frame.slots, frame.top, frame.slots, start, size);
        frame.top += size;
    }

    private void loadConstant(Frame frame, Object constant) {
        frame.push(machine.host.literal(constant), constant instanceof Long || constant instanceof Double ? 2 : 1);
    }

    private Type typeAt(Site site) {
        if (site.link == null) {
            site.link = machine.classes.named(((TypeInsnNode)site.node).desc);
        }
        return (Type)site.link;
    }

    private Ref allocateArrays(Type type, Object[] lengths, int first, int dimensions) {
        Ref array = memory.allocateArray(type, lengths[first]);
        for (int i = 0; dimensions > 1 && i < machine.state.get(array).length; ++i) {
            memory.store(array, i, allocateArrays(type.element, lengths, first + 1, dimensions - 1));
        }
        return array;
    }

    /** Returns false if a class has to be initialised first. */
    private boolean accessField(Frame frame, Site site) {
        FieldInsnNode node = (FieldInsnNode)site.node;
        if (site.link == null && (site.link = machine.classes.named(node.owner).field(node.name)) == null) {
            throw machine.lose("the field " + node.owner.replace('/', '.') + "." + node.name + " is not modelled");
        }
        Field field = (Field)site.link;
        int size = Field.sizeOf(field.descriptor.charAt(0));
        if (site.opcode == GETFIELD) {
            frame.push(memory.getField(frame.pop(), field), size);
        } else if (site.opcode == PUTFIELD) {
            Object value = frame.pop(size);
            memory.putField(frame.pop(), field, value);
        } else if (!machine.calls.isInitialised(field.owner)) {
            return false;
        } else if (machine.launch.flags().contains(field)) {
            return accessFlag(frame, site, field);
        } else if (site.opcode == PUTSTATIC) {
            memory.putField(field.owner.root < 0 ? machine.input() : machine.state.root(field.owner.root), field,
                            frame.pop(size));
        } else {
            frame.push(field.owner.root < 0 ? machine.host.staticField(field)
                                            : memory.getField(machine.state.root(field.owner.root), field),
                       size);
        }
        return true;
    }

    /** A decision takes the place of whatever the program's set-up gives the flag. */
    private boolean accessFlag(Frame frame, Site site, Field flag) {
        if (site.opcode == PUTSTATIC) {
            if (!machine.isAlone() && !frame.method.name.equals("<clinit>")) {
                machine.skip("the flag " + flag.name + " is set while threads run, and a decision cannot change");
            }
            frame.pop();
            return true;
        }
        Integer value = machine.launch.settings().get(flag);
        if (value == null) {
            throw new Launch.Undecided(flag);
        }
        if (flag.descriptor.equals("Z")) {
            frame.push(value);
            return true;
        }
        Field constant = Launch.constantsOf(flag, machine.classes).get(value);
        if (!machine.calls.isInitialised(constant.owner)) {
            return false;
        }
        frame.push(memory.getField(machine.state.root(constant.owner.root), constant));
        return true;
    }
}
