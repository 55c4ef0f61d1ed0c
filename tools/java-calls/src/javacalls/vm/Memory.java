package javacalls.vm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Objects, fields and arrays. An access is a scheduling point only if it can race. Each field is taken to keep the
 * strictest discipline that has not been seen to fail, and a pass in which none fails has missed no schedule that
 * matters (Stoller, "Model-checking multi-threaded distributed Java programs", 2000).
 */
final class Memory {
    enum Discipline {
        /** It is not written once the object is shared. */
        CONSTANT,
        /** One lock is held at every access. */
        GUARDED,
        /** That, or only one thread accesses it. */
        CONFINED,
        RACY
    }

    /** An object's monitor, the lock that it is, and the thread that it is exclude different threads. */
    record Guard(Ref object, Kind kind) {
        enum Kind { MONITOR, LOCK, THREAD }
    }

    private static final int LONGEST_KEPT_ARRAY = 5000;

    private final Machine machine;

    Memory(Machine machine) {
        this.machine = machine;
    }

    Ref allocate(Type type) {
        Object[] slots = type.origin == Type.Origin.VALUE ? new Object[1] : zeros(type.instanceFields);
        for (Field field : type.instanceFields) {
            if (field.isChangeCounter && !type.isConcurrentCollection) {
                slots[field.slot] = newCount();
            }
        }
        return add(type, machine.userSite(), slots);
    }

    Ref add(Type type, Site site, Object[] slots) {
        Ref object = machine.state.add(type, site, slots);
        if (machine.recorder != null) {
            machine.recorder.identify(machine.state.get(object));
        }
        return object;
    }

    Ref allocateStatics(Type type) {
        Object[] slots = zeros(type.staticFields);
        for (Field field : type.staticFields) {
            if (field.constant != null) {
                slots[field.slot] = machine.host.literal(field.constant);
            }
        }
        Ref statics = add(type, machine.calls.rootSite(type), slots);
        machine.state.setRoot(type.root, statics);
        return statics;
    }

    private static Object[] zeros(List<Field> fields) {
        Object[] slots = new Object[fields.size()];
        for (Field field : fields) {
            slots[field.slot] = Field.zeroOf(field.descriptor.charAt(0));
        }
        return slots;
    }

    /**
     * A collection's count of changes is only ever raised and compared. As a chain of objects, of which the old ones
     * are garbage, it is exact and yet lets states repeat.
     */
    private Ref newCount() {
        return machine.state.add(machine.classes.object, machine.calls.rootSite(machine.classes.object), new Object[1]);
    }

    Ref nextCount(Ref count) {
        if (machine.state.get(count).slots[0] == null) {
            Ref next = newCount();
            store(count, 0, next);
        }
        return (Ref)machine.state.get(count).slots[0];
    }

    Ref allocateArray(Type type, Object size) {
        boolean isPrimitive = type.element.name.startsWith(";");
        if (size instanceof Unknown unknown) {
            throw machine.lose(unknown, "the length of this array");
        }
        int length = (Integer)size;
        if (length < 0) {
            throw new Machine.Raise("java/lang/NegativeArraySizeException");
        }
        Object[] slots = null;
        if (length <= LONGEST_KEPT_ARRAY * (isPrimitive && !machine.isSampling() ? 1 : 20)) {
            machine.effort.spend(length / 4);
            slots = new Object[length];
            Arrays.fill(slots, Field.zeroOf(type.name.charAt(1)));
        } else if (!isPrimitive) {
            throw machine.lose("this array of " + length + " objects is too long");
        }
        Ref array = add(type, machine.userSite(), slots);
        machine.state.get(array).length = length;
        return array;
    }

    /** Null for an unknown reference. */
    Type typeOf(Object value) {
        if (value == null) {
            throw new Machine.Raise("java/lang/NullPointerException");
        }
        return value instanceof Ref ref      ? machine.state.get(ref).type
        : value instanceof Constant constant ? constant.type()
                                             : null;
    }

    Object getField(Object target, Field field) {
        if (typeOf(target) == null || field.owner.origin == Type.Origin.OPAQUE) {
            return target instanceof Unknown unknown ? unknown.derived() : machine.input();
        }
        access((Ref)target, field, false);
        Object value = machine.state.get((Ref)target).slots[field.slot];
        if (machine.recorder != null) {
            machine.recorder.access((Ref)target, field, "read", value);
        }
        return value;
    }

    void putField(Object target, Field field, Object value) {
        Type type = typeOf(target);
        if (field.owner.origin == Type.Origin.OPAQUE || (field.isChangeCounter && type.isConcurrentCollection)) {
            return;
        }
        if (target instanceof Unknown unknown) {
            throw machine.lose(unknown, "the object whose field is set here");
        }
        access((Ref)target, field, true);
        machine.works |= field.owner.origin == Type.Origin.USER;
        if (machine.recorder != null) {
            machine.recorder.access((Ref)target, field, "write", value);
        }
        store((Ref)target, field.slot, value);
    }

    Object length(Object array) {
        if (typeOf(array) == null) {
            return ((Unknown)array).within(0, Integer.MAX_VALUE);
        }
        noteUseOfArguments((Ref)array);
        return machine.state.get((Ref)array).length;
    }

    private void noteUseOfArguments(Ref array) {
        if (machine.launch.arguments() == null &&
            machine.state.get(array).birth.site().method.owner.name.endsWith("/Launcher")) {
            machine.leaveOut("the program reads its arguments, and was checked with none; give them with --arg");
        }
    }

    Object getElement(Object array, Object index) {
        if (typeOf(array) == null) {
            return ((Unknown)array).derived();
        }
        HeapObject object = machine.state.get((Ref)array);
        if (object.length == 0) {
            noteUseOfArguments((Ref)array);
        }
        access((Ref)array, null, false);
        int position = position(object, index);
        return object.slots == null ? machine.input() : object.slots[position];
    }

    void putElement(Object array, Object index, Object value) {
        if (typeOf(array) == null) {
            if (value instanceof Ref) {
                machine.skip("an object is stored in an array from " + ((Unknown)array).origin() +
                             ", which is not known");
            }
            return;
        }
        access((Ref)array, null, true);
        int position = position(machine.state.get((Ref)array), index);
        if (machine.state.get((Ref)array).slots != null) {
            store((Ref)array, position, value);
        }
    }

    private int position(HeapObject array, Object index) {
        int position;
        if (index instanceof Unknown unknown) {
            if (unknown.isWidened() && machine.abstraction.pin(unknown.origin())) {
                throw machine.lose(unknown, "this index");
            }
            int low = (int)Math.max(unknown.low(), -1);
            int high = (int)Math.min(unknown.high(), array.slots == null ? 0 : array.length);
            position = high - machine.guess(Math.max(high - low + 1, 1), unknown);
        } else {
            position = (Integer)index;
        }
        if (position < 0 || position >= array.length) {
            throw new Machine.Raise("java/lang/ArrayIndexOutOfBoundsException");
        }
        return position;
    }

    /** All elements of an array become unknown. */
    void forget(Ref array, Unknown value) {
        access(array, null, true);
        for (int i = 0; machine.state.get(array).slots != null && i < machine.state.get(array).length; ++i) {
            store(array, i, value);
        }
    }

    void store(Ref target, int slot, Object value) {
        Object old = machine.state.get(target).slots[slot];
        if (old == value || (value != null && value.equals(old))) {
            return;
        }
        HeapObject object = machine.state.own(target);
        object.slots[slot] = value;
        if (object.isShared) {
            machine.noteEffect();
            machine.works = true;
            share(value);
        }
    }

    void share(Object value) {
        if (!(value instanceof Ref first) || machine.state.get(first).isShared) {
            return;
        }
        for (Deque<Ref> open = new ArrayDeque<>(List.of(first)); !open.isEmpty();) {
            HeapObject object = machine.state.own(open.pop());
            object.isShared = true;
            for (Object part : object.slots == null ? new Object[0] : object.slots) {
                if (part instanceof Ref ref && !machine.state.get(ref).isShared) {
                    open.push(ref);
                }
            }
        }
    }

    /** Comes before every access. `field` is null for the contents of an array or a string builder. */
    void access(Ref target, Field field, boolean writes) {
        if (races(target, field, writes)) {
            machine.poll();
            if (field == null || !field.isVolatile) {
                machine.abstraction.assumptions.add(
                    "a thread sees the last write, even to a field that is not volatile");
            }
        }
    }

    private boolean races(Ref target, Field field, boolean writes) {
        HeapObject object = machine.state.get(target);
        if (!object.isShared || machine.isAlone()) {
            return false;
        }
        Frame frame = machine.thread.top;
        if (field == null ? frame.method.owner.origin == Type.Origin.MODEL
                          : (field.isFinal && !writes) || field.owner.origin == Type.Origin.MODEL) {
            return false;
        }
        Site made = object.birth.site();
        Discipline discipline = made.disciplines.getOrDefault(field, Discipline.CONSTANT);
        while (!keeps(discipline, target, writes)) {
            discipline = Discipline.values()[discipline.ordinal() + 1];
            made.disciplines.put(field, discipline);
            machine.abstraction.hasChanged = true;
        }
        return discipline == Discipline.RACY && !frame.isAtomic;
    }

    private boolean keeps(Discipline discipline, Ref target, boolean writes) {
        if (discipline == Discipline.CONSTANT || discipline == Discipline.RACY) {
            return discipline == Discipline.RACY || !writes;
        }
        List<Guard> guards = new ArrayList<>();
        for (JavaThread.Hold hold : machine.thread.held) {
            if (!writes || !hold.isForReading()) {
                guards.add(new Guard(hold.lock(), hold.isMonitor() ? Guard.Kind.MONITOR : Guard.Kind.LOCK));
            }
        }
        if (discipline == Discipline.CONFINED) {
            guards.add(new Guard(machine.thread.object, Guard.Kind.THREAD));
        }
        Guard[] before = machine.state.get(target).guards;
        if (before != null) {
            guards.retainAll(Arrays.asList(before));
        }
        if (!guards.isEmpty() && (before == null || guards.size() < before.length)) {
            machine.state.own(target).guards = guards.toArray(new Guard[0]);
        }
        return !guards.isEmpty();
    }
}
