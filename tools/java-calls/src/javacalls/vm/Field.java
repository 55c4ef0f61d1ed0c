package javacalls.vm;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;

final class Field {
    final Type owner;
    final String name;
    final String descriptor;
    final int slot;
    final boolean isFinal;
    final boolean isVolatile;
    final boolean isPrivate;
    final boolean isEnumConstant;
    /** A constant's value, or null. */
    final Object constant;
    /** Whether it counts the changes to one of the JDK's collections, for the sake of its iterators. */
    final boolean isChangeCounter;

    Field(Type owner, FieldNode node, int slot) {
        this.owner = owner;
        this.slot = slot;
        name = node.name;
        descriptor = node.desc;
        constant = node.value;
        isFinal = (node.access & Opcodes.ACC_FINAL) != 0;
        isVolatile = (node.access & Opcodes.ACC_VOLATILE) != 0;
        isPrivate = (node.access & Opcodes.ACC_PRIVATE) != 0;
        isEnumConstant = (node.access & Opcodes.ACC_ENUM) != 0;
        isChangeCounter = owner.isJdk() && name.equals("modCount");
    }

    static Object zeroOf(char descriptor) {
        switch (descriptor) {
            case 'L', '[', 'V':
                return null;
            case 'J':
                return 0L;
            case 'F':
                return 0F;
            case 'D':
                return 0D;
            default:
                return 0;
        }
    }

    static int sizeOf(char descriptor) {
        return descriptor == 'V' ? 0 : descriptor == 'J' || descriptor == 'D' ? 2 : 1;
    }
}
