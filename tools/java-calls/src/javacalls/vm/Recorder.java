package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Watches a search, and draws for each thread the graph of what it does to locks, queues and the like, and to the small
 * fields that it branches on. What it learns about which objects and fields matter counts from the next pass on.
 */
final class Recorder {
    private static final int MOST_PARTS_OF_ORIGIN = 32;
    private static final int MOST_FIELD_VALUES = 12;
    private static final int LONGEST_CONDITION = 5;

    /** An object in all runs: the so-manieth that some thread makes at some place. */
    static final class Part {
        final int number;
        final Site site;
        /** Null until it is used. */
        String name;
        /** Its first count and its highest. A queue that is never full has room for one more. */
        Integer firstLevel;
        int highestLevel;

        Part(int number, Site site) {
            this.number = number;
            this.site = site;
        }
    }

    /** A part in one role, such as "Monitor", or one of its fields. */
    record Receiver(Part part, String kind, Field field) {
    }

    /** `value` is a text, which may be empty, or the {@link Part} of a condition. */
    record Call(Receiver receiver, String method, Object value) {
    }

    /** A thread that has just made a call, with all that its stack then holds. */
    static final class Point {
        final int number;
        final Part actor;
        final Call call;
        final Site site;
        final Set<Point> next = new LinkedHashSet<>();
        boolean isEnd;

        Point(int number, Part actor, Call call, Site site) {
            this.number = number;
            this.actor = actor;
            this.call = call;
            this.site = site;
        }
    }

    /** `constant` tells apart the monitors of literals and classes. */
    private record Origin(Site site, Type type, Object constant) {
        static Origin of(HeapObject object) {
            boolean isStandIn = object.birth.site().node == null && object.birth.site().method.owner.parent == null;
            return new Origin(object.birth.site(), object.type, isStandIn ? object.slots[0] : null);
        }
    }

    private record Variable(Origin origin, Field field) {
    }

    /** Where each thread or task begins. */
    final Map<Part, Point> starts = new LinkedHashMap<>();
    /** What fields hold when the first thread is started, unless that is 0. */
    final Map<Receiver, Integer> firstValues = new HashMap<>();

    private final Machine machine;
    private final Set<Origin> used = new HashSet<>();
    private final Map<Variable, Set<Object>> guards = new HashMap<>();
    private final Set<Variable> tooWide = new HashSet<>();
    private final Map<List<Object>, Part> parts = new HashMap<>();
    private final Map<List<Object>, Point> points = new HashMap<>();

    Recorder(Machine machine) {
        this.machine = machine;
    }

    void beginPass() {
        starts.clear();
        points.clear();
        firstValues.clear();
    }

    /** The object is new. */
    void identify(HeapObject object) {
        Origin origin = Origin.of(object);
        if (!used.contains(origin)) {
            return;
        }
        // It is the same object whichever thread initialises a class.
        boolean isCommon = origin.site.node == null || machine.thread.lastCall == null;
        for (Frame frame = machine.thread.top; frame != null; frame = frame.caller) {
            isCommon |= frame.method.name.equals("<clinit>");
        }
        BitSet made = machine.state.madeParts == null ? new BitSet() : (BitSet)machine.state.madeParts.clone();
        for (int ordinal = 0; ordinal < MOST_PARTS_OF_ORIGIN; ++ordinal) {
            Part part = parts.computeIfAbsent(List.of(origin, isCommon ? "" : machine.thread.lastCall.actor, ordinal),
                                              key -> new Part(parts.size(), origin.site));
            if (!made.get(part.number)) {
                made.set(part.number);
                machine.state.madeParts = made;
                object.part = part;
                return;
            }
        }
        throw new Behaviours.TooLong("more than " + MOST_PARTS_OF_ORIGIN + " threads or locks are made at " +
                                     origin.site);
    }

    /** Null for an object that no other thread has been seen to share, and until the next pass. */
    private Part partOf(Ref ref) {
        HeapObject object = machine.state.get(ref);
        if (object.part == null) {
            machine.abstraction.hasChanged |= object.isShared && used.add(Origin.of(object));
        } else if (object.isShared && object.part.name == null) {
            object.part.name = new Names(machine.state).of(object.birth);
        }
        return object.part;
    }

    void begin(Ref actor) {
        Part part = partOf(actor);
        if (part != null) {
            machine.thread.lastCall =
                starts.computeIfAbsent(part, key -> new Point(-1 - part.number, part, null, part.site));
            call(actor, "Life.begin", "");
        }
    }

    void end() {
        Point last = machine.thread.lastCall;
        if (last != null) {
            add(new Call(new Receiver(last.actor, "Life", null), "end", ""));
            machine.thread.lastCall.isEnd = true;
            machine.thread.lastCall = null;
        }
    }

    /** `call` is as in `javacalls.jdk.Vm.note`. `value` is empty, a count or a condition. */
    void call(Ref on, String call, Object value) {
        // What a pool does to its own queue is the pool's business.
        Frame caller = machine.thread.top.caller;
        while (call.startsWith("Queue") && caller.method.owner.isConcurrentCollection) {
            caller = caller.caller;
        }
        if (call.startsWith("Queue") && caller.method.owner.name.endsWith("/ThreadPoolExecutor")) {
            return;
        }
        Part part = partOf(on);
        Object passed = value instanceof Ref condition ? partOf(condition) : value.toString();
        String[] words = call.split("[.:]");
        if (value instanceof Unknown unknown) {
            throw machine.lose(unknown, "this count");
        }
        if (part != null && passed != null) {
            add(new Call(new Receiver(part, words[0], null), words[1], words.length > 2 ? words[2] : passed));
        }
    }

    void level(Ref on, Object level) {
        Part part = machine.state.get(on).part;
        if (part != null && level instanceof Unknown unknown) {
            throw machine.lose(unknown, "this count");
        }
        if (part != null) {
            part.firstLevel = part.firstLevel == null ? (Integer)level : part.firstLevel;
            part.highestLevel = Math.max(part.highestLevel, (Integer)level);
        }
    }

    /** `method` is "read" or "write". */
    void access(Ref on, Field field, String method, Object value) {
        boolean isSize = field.name.equals("size") && field.owner.name.matches("java/util/(Array|Linked)List");
        HeapObject object = machine.state.get(on);
        if (!"ZIBS".contains(field.descriptor) || object.type.isConcurrentCollection ||
            !(isSize || field.owner.origin == Type.Origin.USER)) {
            return;
        }
        Variable variable = new Variable(Origin.of(object), field);
        if (!guards.containsKey(variable)) {
            if (object.isShared && object.birth.site().disciplines.containsKey(field) && method.equals("read") &&
                !tooWide.contains(variable) && decidesBranch(machine.thread.top)) {
                guards.put(variable, new HashSet<>());
                used.add(variable.origin);
                machine.abstraction.hasChanged = true;
            }
            return;
        }
        guards.get(variable).add(value);
        if (!(value instanceof Integer number) || number < 0 || guards.get(variable).size() > MOST_FIELD_VALUES) {
            guards.remove(variable);
            tooWide.add(variable);
            machine.abstraction.hasChanged = true;
        } else if (partOf(on) != null) {
            Call call = new Call(new Receiver(object.part, "Field", field), method, value.toString());
            Point last = machine.thread.lastCall;
            if (machine.state.starts == 1) {
                firstValues.put(call.receiver, number);
            } else if (last != null && !(isSize && call.equals(last.call))) {
                add(call);
            }
        }
    }

    /** Whether the field that is being read is tested at once, here or by the caller of a getter. */
    private static boolean decidesBranch(Frame frame) {
        for (int pc = frame.pc + 1; pc <= frame.pc + LONGEST_CONDITION && pc < frame.code.length; ++pc) {
            int opcode = frame.code[pc].opcode;
            if ((opcode >= IFEQ && opcode <= IF_ICMPLE) || opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
                return frame.method.isUsers() || frame.method.name.equals("isEmpty");
            }
            if (opcode == IRETURN) {
                return frame.caller != null && decidesBranch(frame.caller);
            }
            if (opcode == PUTFIELD || opcode == PUTSTATIC || opcode == ISTORE) {
                return false;
            }
        }
        return false;
    }

    private void add(Call call) {
        Point last = machine.thread.lastCall;
        if (last == null) {
            return;
        }
        List<Object> key = new ArrayList<>(List.of(last.actor, call));
        for (Frame frame = machine.thread.top; frame != null; frame = frame.caller) {
            key.add(frame.site());
            BitSet live = frame.method.liveAt(frame.pc);
            for (int slot = 0; slot < frame.top && frame.method.owner.origin != Type.Origin.MODEL; ++slot) {
                Object value = slot >= frame.method.node.maxLocals || live.get(slot) ? frame.slots[slot] : null;
                key.add(value instanceof Ref ref   ? summary(machine.state.get(ref))
                        : value instanceof Unknown ? ""
                                                   : value);
            }
        }
        machine.effort.spend(2L * key.size());
        machine.thread.lastCall =
            points.computeIfAbsent(key, unused -> new Point(points.size(), last.actor, call, machine.userSite()));
        last.next.add(machine.thread.lastCall);
    }

    /** With its numbers, so that an iterator or a counter in a field tells one round of a loop from the next. */
    private static Object summary(HeapObject object) {
        List<Object> summary = new ArrayList<>(List.of(object.part != null ? object.part : object.type));
        for (int slot = 0; !object.isShared && object.type.element == null && slot < object.slots.length; ++slot) {
            summary.add(object.slots[slot] instanceof Integer number ? number : null);
        }
        return summary;
    }
}
