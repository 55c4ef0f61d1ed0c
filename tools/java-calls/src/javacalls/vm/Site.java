package javacalls.vm;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** One instruction of a method. */
final class Site {
    final Method method;
    final int index;
    final int line;
    final int opcode;
    final AbstractInsnNode node;
    /** The same in every run, and different for each site. */
    final long id;
    /** A local's slot, a jump's target or a small number. */
    int operand;
    /** The field, method, type or constant that it names, once that has been looked up. */
    Object link;
    /** Whether it closes a loop that has been seen to go round without touching anything shared. */
    boolean spins;
    /** For the objects that are made here, by field. An array's elements go by null. */
    final Map<Field, Memory.Discipline> disciplines = new HashMap<>(0);

    Site(Method method, int index, int line, int opcode, AbstractInsnNode node) {
        this.method = method;
        this.index = index;
        this.line = line;
        this.opcode = opcode;
        this.node = node;
        id = (long)method.owner.id << 40 | (long)method.number << 20 | index;
    }

    void decodeOperand() {
        if (node instanceof VarInsnNode variable) {
            operand = variable.var;
        } else if (node instanceof IincInsnNode increment) {
            operand = increment.var;
        } else if (node instanceof IntInsnNode number) {
            operand = number.operand;
        } else if (node instanceof JumpInsnNode jump) {
            operand = method.indexOf(jump.label);
        }
    }

    @Override
    public String toString() {
        return method.owner.sourceName + ":" + line;
    }
}
