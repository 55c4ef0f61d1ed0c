package javacalls.vm;

import java.util.ArrayList;
import java.util.List;
import javacalls.jdk.Vm;

/** The monitors of objects, and the list of all locks that a thread holds. */
final class Monitors {
    /** The key of the root that stands in for a constant's monitor. */
    private record MonitorOf(Constant constant) {
    }

    private final Machine machine;

    Monitors(Machine machine) {
        this.machine = machine;
    }

    /** The object that has the monitor of a value. */
    Ref of(Object value) {
        Type type = machine.memory.typeOf(value);
        Object content = type != null && type.origin == Type.Origin.VALUE ? machine.host.contentOf(value) : value;
        // An unknown string or box may be one that the JVM has interned.
        if (content instanceof Unknown unknown && (type == null || !HostValues.isBuilder(type))) {
            throw machine.lose(unknown, "the object that is locked here");
        }
        if (!(value instanceof Constant constant)) {
            return (Ref)value;
        }
        int root = machine.classes.root(new MonitorOf(constant));
        if (machine.state.root(root) == null) {
            Ref standIn =
                machine.memory.add(type, machine.calls.rootSite(machine.classes.object), new Object[] {constant});
            machine.memory.share(standIn);
            machine.state.setRoot(root, standIn);
        }
        return (Ref)machine.state.root(root);
    }

    void enter(Ref lock) {
        HeapObject object = machine.state.get(lock);
        if (machine.thread.object.equals(object.owner)) {
            ++machine.state.own(lock).holds;
            return;
        }
        if (object.isShared) {
            machine.schedulingPoint();
        }
        Recorder.Point before = machine.thread.lastCall;
        machine.note(lock, "Monitor.lock");
        if (object.owner != null) {
            // The instruction is run again.
            machine.thread.lastCall = before;
            throw machine.block(new JavaThread.Wait(Vm.MONITOR, lock, List.of(object.owner), false));
        }
        take(lock, 1);
    }

    /** The monitor is free. */
    void take(Ref lock, int holds) {
        HeapObject object = machine.state.own(lock);
        object.owner = machine.thread.object;
        object.holds = holds;
        boolean isUnread = object.type.origin == Type.Origin.OPAQUE || object.type.origin == Type.Origin.VALUE;
        machine.abstraction.hasChanged |= isUnread && machine.abstraction.locked.add(object.type);
        acquired(lock, true, false);
    }

    void exit(Ref lock) {
        if (!machine.thread.object.equals(machine.state.get(lock).owner)) {
            throw new Machine.Raise("java/lang/IllegalMonitorStateException");
        }
        if (--machine.state.own(lock).holds == 0) {
            machine.note(lock, "Monitor.unlock");
            leave(lock);
        }
    }

    /** Gives the monitor up however often it was entered, and returns how often. */
    int leave(Ref lock) {
        HeapObject object = machine.state.own(lock);
        int holds = object.holds;
        object.owner = null;
        object.holds = 0;
        released(lock, true, false);
        return holds;
    }

    void acquired(Ref lock, boolean isMonitor, boolean isForReading) {
        List<JavaThread.Hold> held = new ArrayList<>(machine.thread.held);
        held.add(new JavaThread.Hold(lock, isMonitor, isForReading, machine.userSite()));
        machine.thread.held = held;
        if (machine.state.get(lock).isShared) {
            machine.noteEffect();
            machine.works = true;
            machine.record(isMonitor ? Vm.ENTERS : isForReading ? Vm.LOCKS_TO_READ : Vm.LOCKS, lock);
            if (machine.thread.indivisible > 0 || comparesForCollection()) {
                machine.skip("a lock is taken in a function that a concurrent collection runs under its own locks");
            }
        }
    }

    /** The stand-ins have none of the locks that the real collections hold meanwhile. */
    private boolean comparesForCollection() {
        for (Frame frame = machine.thread.top; frame.caller != null; frame = frame.caller) {
            if (frame.caller.isAtomic && frame.method.isUsers() && frame.method.name.matches("equals|compareTo")) {
                return true;
            }
        }
        return false;
    }

    void released(Ref lock, boolean isMonitor, boolean isForReading) {
        List<JavaThread.Hold> held = new ArrayList<>(machine.thread.held);
        held.removeIf(
            hold -> hold.lock().equals(lock) && hold.isMonitor() == isMonitor && hold.isForReading() == isForReading);
        machine.thread.held = held;
        if (machine.state.get(lock).isShared) {
            machine.noteRelease();
            machine.record(isMonitor ? Vm.LEAVES : isForReading ? Vm.UNLOCKS_TO_READ : Vm.UNLOCKS, lock);
        }
    }
}
