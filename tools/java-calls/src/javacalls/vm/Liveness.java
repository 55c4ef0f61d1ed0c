package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Which locals may still be read. States that differ only in the others are the same. */
final class Liveness {
    private Liveness() {
    }

    static BitSet[] of(Method method) {
        Site[] code = method.code();
        BitSet[] live = new BitSet[code.length];
        Arrays.setAll(live, index -> new BitSet());
        for (boolean changed = true; changed;) {
            changed = false;
            for (int index = code.length - 1; index >= 0; --index) {
                BitSet before = liveBefore(code[index], live);
                changed |= !before.equals(live[index]);
                live[index] = before;
            }
        }
        return live;
    }

    private static BitSet liveBefore(Site site, BitSet[] live) {
        BitSet locals = new BitSet();
        successors(site).stream().filter(next -> next < live.length).forEach(next -> locals.or(live[next]));
        if (site.opcode >= ISTORE && site.opcode <= ASTORE) {
            locals.clear(site.operand);
        } else if ((site.opcode >= ILOAD && site.opcode <= ALOAD) || site.opcode == IINC) {
            locals.set(site.operand);
        } else if (site.opcode == Method.ENTER_OWN_MONITOR && !site.method.isStatic()) {
            locals.set(0);
        }
        for (Method.Handler handler : site.method.handlers()) {
            if (handler.start() <= site.index && site.index < handler.end()) {
                locals.or(live[handler.target()]);
            }
        }
        return locals;
    }

    static List<Integer> successors(Site site) {
        List<Integer> next = new ArrayList<>();
        if (site.node instanceof TableSwitchInsnNode table) {
            table.labels.forEach(label -> next.add(site.method.indexOf(label)));
            next.add(site.method.indexOf(table.dflt));
        } else if (site.node instanceof LookupSwitchInsnNode lookup) {
            lookup.labels.forEach(label -> next.add(site.method.indexOf(label)));
            next.add(site.method.indexOf(lookup.dflt));
        } else if (site.opcode != GOTO && site.opcode != ATHROW && (site.opcode < IRETURN || site.opcode > RETURN)) {
            next.add(site.index + 1);
        }
        if (site.node instanceof JumpInsnNode) {
            next.add(site.operand);
        }
        return next;
    }
}
