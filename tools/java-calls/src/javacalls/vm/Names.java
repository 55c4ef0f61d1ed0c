package javacalls.vm;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Names objects as the source does: `Bank.LEDGER`, `taxi.lock`, `forks[2]`. No two get the same name. */
final class Names {
    private static final int LONGEST_PATH = 3;

    /** A field or an element that refers to an object. */
    private record Holder(HeapObject object, String part, int rank) {
    }

    private final Map<HeapObject.Birth, Holder> holders = new HashMap<>();
    private final Map<HeapObject.Birth, String> fixed = new HashMap<>();
    private final Map<HeapObject.Birth, String> given = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    Names(State state) {
        for (HeapObject object : state.heap) {
            if (object != null && object.slots != null) {
                addParts(state, object);
            }
        }
        state.threads.forEach(thread -> fixed.put(state.get(thread.object).birth, thread.name));
    }

    private void addParts(State state, HeapObject object) {
        boolean isRoot = object.birth.site().node == null;
        if (isRoot && object.slots.length == 1 && object.slots[0] instanceof Constant constant &&
            object.birth.site().method.owner.parent == null) {
            fixed.put(object.birth, constant.value() instanceof Type type      ? type.simpleName() + ".class"
                                    : constant.type().name.endsWith("/String") ? "\"" + constant.value() + "\""
                                                                               : constant.value().toString());
            return;
        }
        if (isRoot) {
            fixed.put(object.birth, object.type.simpleName());
        }
        for (int slot = 0;
             slot < object.slots.length && (object.type.element != null || object.type.origin == Type.Origin.USER);
             ++slot) {
            HeapObject part = object.slots[slot] instanceof Ref ref ? state.get(ref) : null;
            String name = object.type.element != null
                              ? "[" + slot + "]"
                              : "." + (isRoot ? object.type.staticFields : object.type.instanceFields).get(slot).name;
            if (part == null || name.contains("$")) {
                continue;
            }
            boolean madeIt =
                object.type.isSubtypeOf(part.birth.site().method.owner) && part.birth.site().method.isConstructor();
            Holder holder = new Holder(object, name, isRoot ? 0 : madeIt ? 1 : object.type.element != null ? 2 : 3);
            if (object.type.element == null || isDeclared(object)) {
                holders.merge(part.birth, holder, (old, other) -> other.rank() < old.rank() ? other : old);
            }
        }
    }

    /** Whether the source makes the array, and not a collection. */
    private static boolean isDeclared(HeapObject array) {
        int opcode = array.birth.site().opcode;
        return array.birth.site().method.isUsers() && (opcode == Opcodes.ANEWARRAY || opcode == Opcodes.MULTIANEWARRAY);
    }

    String of(HeapObject.Birth birth) {
        return of(birth, LONGEST_PATH);
    }

    private String of(HeapObject.Birth birth, int depth) {
        if (!given.containsKey(birth)) {
            String base = spell(birth, depth);
            String name = base;
            for (int number = 2; !given.containsKey(birth) && !taken.add(name); ++number) {
                name = base + "#" + number;
            }
            given.putIfAbsent(birth, name);
        }
        return given.get(birth);
    }

    private String spell(HeapObject.Birth birth, int depth) {
        if (fixed.containsKey(birth)) {
            return fixed.get(birth);
        }
        Holder holder = depth == 0 ? null : holders.get(birth);
        String variable = variableOf(birth.site());
        if (holder != null && (holder.rank() < 3 || variable == null) &&
            !(holder.rank() == 2 && variable != null && variableOf(holder.object().birth.site()) == null)) {
            return of(holder.object().birth, depth - 1) + holder.part();
        }
        return variable != null ? variable : birth.type().simpleName();
    }

    /** The variable or the field that an object is first put in, or null. */
    static String variableOf(Site made) {
        if (made.node == null) {
            return null;
        }
        Site[] code = made.method.code();
        int next = made.index + 1;
        for (int open = made.opcode == Opcodes.NEW ? 1 : 0; open > 0 && next < code.length; ++next) {
            open += code[next].opcode == Opcodes.NEW                                               ? 1
                    : code[next].node instanceof MethodInsnNode call && call.name.equals("<init>") ? -1
                                                                                                   : 0;
        }
        if (next >= code.length) {
            return null;
        }
        if (code[next].opcode == Opcodes.PUTFIELD || code[next].opcode == Opcodes.PUTSTATIC) {
            return ((FieldInsnNode)code[next].node).name;
        }
        return code[next].opcode == Opcodes.ASTORE ? made.method.localName(code[next].operand, next) : null;
    }
}
