package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** What the code alone tells about the objects on a method's stack. */
final class Operands {
    /**
     * @param path such as "@0.lock" for a field of the first argument. Equal paths are the same object. May be null.
     * @param home the field that it was made for. Objects with different homes are different. May be null.
     */
    record Operand(Type type, String path, Field home) {
    }

    private static final class Value extends BasicValue {
        final Operand operand;

        Value(Operand operand) {
            super(BasicValue.REFERENCE_VALUE.getType());
            this.operand = operand;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Value value && operand.equals(value.operand);
        }

        @Override
        public int hashCode() {
            return operand.hashCode();
        }
    }

    private final Classes classes;
    private final boolean isLibrary;
    /** The class that is made for a field, if all that it is ever given is a new object of that class. */
    private final Map<Field, Type> madeFor = new HashMap<>();
    private final Set<Field> reassigned = new HashSet<>();

    Operands(Classes classes, boolean isLibrary) {
        this.classes = classes;
        this.isLibrary = isLibrary;
        classes.users.forEach(type -> type.methods.values().forEach(this::noteAssignments));
    }

    private void noteAssignments(Method method) {
        for (AbstractInsnNode instruction : method.node.instructions) {
            if (instruction instanceof FieldInsnNode put &&
                (put.getOpcode() == PUTFIELD || put.getOpcode() == PUTSTATIC)) {
                Field field = classes.named(put.owner).field(put.name);
                // A jump to the assignment would put a label before it.
                Type made = put.getPrevious() instanceof MethodInsnNode call && call.name.equals("<init>")
                                ? classes.named(call.owner)
                                : null;
                boolean isSecond = madeFor.containsKey(field);
                madeFor.put(field, isSecond && madeFor.get(field) != made ? null : made);
                if (field != null && (isSecond || method.owner != field.owner ||
                                      !method.name.equals(put.getOpcode() == PUTSTATIC ? "<clinit>" : "<init>"))) {
                    reassigned.add(field);
                }
            }
        }
    }

    /** The stack before each instruction of the method's node, bottom first. Null where it is not reached. */
    Map<AbstractInsnNode, List<Operand>> of(Method method) throws AnalyzerException {
        Frame<BasicValue>[] frames = new Analyzer<>(new Tracer()).analyze(method.owner.name, method.node);
        Map<AbstractInsnNode, List<Operand>> stacks = new HashMap<>();
        for (int index = 0; index < frames.length; ++index) {
            List<Operand> stack = new ArrayList<>();
            for (int depth = 0; frames[index] != null && depth < frames[index].getStackSize(); ++depth) {
                stack.add(operandOf(frames[index].getStack(depth)));
            }
            stacks.put(method.node.instructions.get(index), stack);
        }
        return stacks;
    }

    Operand any(Type type) {
        return new Operand(type, null, null);
    }

    Operand classObject(Type type) {
        return new Operand(classes.named("java/lang/Class"), type.name + ".class", null);
    }

    private Operand operandOf(BasicValue value) {
        return value instanceof Value known ? known.operand : any(classes.object);
    }

    private BasicValue read(FieldInsnNode node, String holder) {
        Field field = classes.named(node.owner).field(node.name);
        if (field == null) {
            return new Value(any(classes.described(node.desc)));
        }
        boolean isClosed = field.isFinal || (field.owner.origin == Type.Origin.USER && (field.isPrivate || !isLibrary));
        boolean isStable = holder != null && (field.isFinal || (isClosed && !reassigned.contains(field)));
        Type made = isClosed && field.owner.origin == Type.Origin.USER ? madeFor.get(field) : null;
        return new Value(new Operand(made != null ? made : classes.described(node.desc),
                                     isStable ? holder + "." + field.owner.id + field.name : null,
                                     made != null ? field : null));
    }

    private final class Tracer extends BasicInterpreter {
        private int parameters;

        Tracer() {
            super(ASM9);
        }

        @Override
        public BasicValue newValue(org.objectweb.asm.Type type) {
            boolean isObject =
                type != null && type.getSort() >= org.objectweb.asm.Type.ARRAY && !type.equals(NULL_TYPE);
            return isObject ? new Value(any(classes.described(type.getDescriptor()))) : super.newValue(type);
        }

        @Override
        public BasicValue newParameterValue(boolean isInstanceMethod, int local, org.objectweb.asm.Type type) {
            String path = "@" + parameters++;
            return newValue(type) instanceof Value value ? new Value(new Operand(value.operand.type, path, null))
                                                         : newValue(type);
        }

        @Override
        public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
            if (instruction instanceof LdcInsnNode load && load.cst instanceof org.objectweb.asm.Type type &&
                type.getSort() == org.objectweb.asm.Type.OBJECT) {
                return new Value(classObject(classes.named(type.getInternalName())));
            }
            BasicValue plain = super.newOperation(instruction);
            return instruction instanceof FieldInsnNode field && plain instanceof Value ? read(field, "") : plain;
        }

        @Override
        public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue value) throws AnalyzerException {
            BasicValue plain = super.unaryOperation(instruction, value);
            if (instruction.getOpcode() == CHECKCAST &&
                operandOf(value).type.isSubtypeOf(classes.named(((TypeInsnNode)instruction).desc))) {
                return value;
            }
            return instruction instanceof FieldInsnNode field && plain instanceof Value
                ? read(field, operandOf(value).path)
                : plain;
        }

        @Override
        public BasicValue binaryOperation(AbstractInsnNode instruction, BasicValue left, BasicValue right)
            throws AnalyzerException {
            Type element = instruction.getOpcode() == AALOAD ? operandOf(left).type.element : null;
            return element != null ? new Value(any(element)) : super.binaryOperation(instruction, left, right);
        }

        /** Both halves of a read-write lock stand for the whole. */
        @Override
        public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> values)
            throws AnalyzerException {
            return LockUse.isHalfOfLock(instruction) ? values.get(0) : super.naryOperation(instruction, values);
        }

        @Override
        public BasicValue merge(BasicValue left, BasicValue right) {
            if (!left.isReference() || !right.isReference()) {
                return super.merge(left, right);
            }
            Operand first = operandOf(left);
            Operand second = operandOf(right);
            return new Value(new Operand(first.type == second.type ? first.type : classes.object,
                                         Objects.equals(first.path, second.path) ? first.path : null,
                                         first.home == second.home ? first.home : null));
        }
    }
}
