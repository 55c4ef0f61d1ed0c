package javacalls.vm;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

final class Method {
    /** The instruction with which a synchronized method starts. */
    static final int ENTER_OWN_MONITOR = 255;

    /** `type` is null for `finally`. */
    record Handler(int start, int end, int target, String type) {
    }

    final Type owner;
    final MethodNode node;
    final String name;
    /** The name and the parameters. Stand-ins need not have the JDK's result types. */
    final String key;
    /** Among the methods of its class. */
    final int number;
    /** With the receiver. */
    final int argumentSlots;
    final int resultSlots;
    /** Whether it was made up for an `invokedynamic` or for a client, and so has no source. */
    boolean isGenerated;
    /** What runs in its place, once `isLinked`. Either may be null. */
    Method replacement;
    Natives.Body nativeBody;
    boolean isLinked;
    private final Map<LabelNode, Integer> labels = new HashMap<>();
    private Site[] code;
    private List<Handler> handlers;
    private BitSet[] live;
    private BitSet wideSlots;

    Method(Type owner, MethodNode node) {
        this.owner = owner;
        this.node = node;
        name = node.name;
        number = owner.methods.size();
        key = keyOf(name, node.desc);
        int sizes = org.objectweb.asm.Type.getArgumentsAndReturnSizes(node.desc);
        argumentSlots = (sizes >> 2) - (isStatic() ? 1 : 0);
        resultSlots = sizes & 3;
    }

    static String keyOf(String name, String descriptor) {
        return name + descriptor.substring(0, descriptor.indexOf(')') + 1);
    }

    boolean has(int modifier) {
        return (node.access & modifier) != 0;
    }

    boolean isStatic() {
        return has(Opcodes.ACC_STATIC);
    }

    boolean isAbstract() {
        return has(Opcodes.ACC_ABSTRACT);
    }

    boolean isConstructor() {
        return name.equals("<init>");
    }

    /** Whether a person wrote it, in the code under test. */
    boolean isUsers() {
        return owner.origin == Type.Origin.USER && !isGenerated && !has(Opcodes.ACC_BRIDGE);
    }

    org.objectweb.asm.Type[] parameters() {
        return org.objectweb.asm.Type.getArgumentTypes(node.desc);
    }

    org.objectweb.asm.Type result() {
        return org.objectweb.asm.Type.getReturnType(node.desc);
    }

    /** Whether the argument in this slot takes the next one too. */
    boolean isWide(int slot) {
        if (wideSlots == null) {
            wideSlots = new BitSet();
            int next = isStatic() ? 0 : 1;
            for (org.objectweb.asm.Type parameter : parameters()) {
                wideSlots.set(next, parameter.getSize() == 2);
                next += parameter.getSize();
            }
        }
        return wideSlots.get(slot);
    }

    Site[] code() {
        if (code == null) {
            decode();
        }
        return code;
    }

    int indexOf(LabelNode label) {
        return labels.get(label);
    }

    List<Handler> handlers() {
        return handlers;
    }

    /** The locals that may still be read from this instruction on. */
    BitSet liveAt(int index) {
        if (live == null) {
            live = Liveness.of(this);
        }
        return live[index];
    }

    /** Null if the class file does not tell. */
    String localName(int slot, int index) {
        for (LocalVariableNode local :
             node.localVariables == null ? List.<LocalVariableNode>of() : node.localVariables) {
            if (local.index == slot && indexOf(local.start) <= index + 1 && index < indexOf(local.end)) {
                return local.name;
            }
        }
        return null;
    }

    private void decode() {
        List<Site> sites = new ArrayList<>();
        int line = 0;
        for (AbstractInsnNode each = node.instructions.getFirst(); each != null && line == 0; each = each.getNext()) {
            line = each instanceof LineNumberNode number ? number.line : 0;
        }
        if (has(Opcodes.ACC_SYNCHRONIZED)) {
            sites.add(new Site(this, 0, line, ENTER_OWN_MONITOR, null));
        }
        for (AbstractInsnNode instruction : node.instructions) {
            if (instruction instanceof LabelNode label) {
                labels.put(label, sites.size());
            } else if (instruction instanceof LineNumberNode number) {
                line = number.line;
            } else if (instruction.getOpcode() >= 0) {
                sites.add(new Site(this, sites.size(), line, instruction.getOpcode(), instruction));
            }
        }
        sites.forEach(Site::decodeOperand);
        code = sites.toArray(new Site[0]);
        handlers =
            node.tryCatchBlocks.stream()
                .map(block -> new Handler(indexOf(block.start), indexOf(block.end), indexOf(block.handler), block.type))
                .toList();
    }

    /** Such as `Bank.transfer`. */
    @Override
    public String toString() {
        return isConstructor() ? "new " + owner.simpleName() : owner.simpleName() + "." + name;
    }
}
