package javacalls.vm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javacalls.jdk.Vm;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/** Carries out the methods of {@link Vm}, which describes them. */
final class Intrinsics {
    private static final int MOST_THREADS_SEARCHED = 64;
    private static final int MOST_THREADS_WALKED = 2000;
    /** The count of threads that are not joined stops here, so that states can repeat. */
    private static final int MANY = 70;

    private record Property(Object name) {
    }

    private final Machine machine;
    private final Map<String, Natives.Body> bodies = new HashMap<>();

    Intrinsics(Machine machine) {
        this.machine = machine;
    }

    Map<String, Natives.Body> all() {
        addScheduling();
        addThreads();
        addLocks();
        addData();
        addLaunch();
        addRecording();
        return bodies;
    }

    private void command(String name, Consumer<Object[]> body) {
        bodies.put(name, arguments -> {
            body.accept(arguments);
            return null;
        });
    }

    private static String text(Object literal) {
        return (String)((Constant)literal).value();
    }

    private static boolean isTrue(Object value) {
        return value.equals(1);
    }

    private boolean isShared(Object object) {
        return machine.state.get((Ref)object).isShared;
    }

    private void addScheduling() {
        command("point", arguments -> {
            if (isShared(arguments[0])) {
                machine.poll();
            }
        });
        command("pointIf", arguments -> {
            if (machine.abstraction.uses((Integer)arguments[0])) {
                machine.schedulingPoint();
            }
        });
        command("uses", arguments -> machine.abstraction.noteUse((Integer)arguments[0]));
        command("enabled", arguments -> machine.noteRelease());
        command("indivisible", arguments -> machine.thread.indivisible += (Integer)arguments[0]);
        command("block", arguments -> {
            List<Ref> owners = new ArrayList<>();
            if (arguments[2] instanceof Ref owner) {
                HeapObject object = machine.state.get(owner);
                for (Object each : object.type.element == null ? new Object[] {owner} : object.slots) {
                    owners.add((Ref)each);
                }
            }
            machine.block(new JavaThread.Wait(text(arguments[0]), (Ref)arguments[1], owners, isTrue(arguments[3])));
            machine.thread.retries = true;
        });
        command("record", arguments -> machine.record(text(arguments[0]), (Ref)arguments[1]));
        command("assume", arguments -> machine.abstraction.assumptions.add(text(arguments[0])));
        command("skip", arguments -> machine.skip(text(arguments[0])));
        command("lose", arguments -> { throw machine.lose(text(arguments[0])); });
    }

    private void addThreads() {
        bodies.put("threadNumber", arguments -> machine.state.unnamed++);
        command("sleep",
                arguments
                -> machine.state.clock += machine.isSampling() && arguments[0] instanceof Long millis
                                              ? Math.min(millis, 1L << 32) * 1_000_000
                                              : 0);
        bodies.put("currentThread", arguments -> machine.thread.object);
        bodies.put("threadCount", arguments -> machine.state.threads.size());
        bodies.put("thread", arguments -> machine.state.threads.get((Integer)arguments[0]).object);
        command("start", arguments -> {
            int most = machine.isSampling() ? MOST_THREADS_WALKED : MOST_THREADS_SEARCHED;
            if (machine.state.threads.size() >= most) {
                throw machine.lose("more than " + most + " threads run at once");
            }
            machine.start((Ref)arguments[0], isTrue(arguments[1]),
                          machine.classes.named("java/lang/Thread").resolve("live(Ljava/lang/Thread;)"));
            machine.noteRelease();
            machine.record(Vm.STARTS + " " + machine.state.threads.get(machine.state.threads.size() - 1).name, null);
        });
        command("unjoined", arguments -> {
            if (machine.state.unjoined < MANY) {
                machine.state.unjoined += (Integer)arguments[0];
            }
        });
        command("grows", arguments -> {
            if (machine.thread.lastWidened != null && machine.abstraction.pin(machine.thread.lastWidened)) {
                throw machine.lose("the number of threads or tasks is not known");
            }
        });
    }

    private void addLocks() {
        command("acquired", arguments -> machine.monitors.acquired((Ref)arguments[0], false, isTrue(arguments[1])));
        command("released", arguments -> machine.monitors.released((Ref)arguments[0], false, isTrue(arguments[1])));
        bodies.put("monitorOf", arguments -> machine.monitors.of(arguments[0]));
        bodies.put("ownerOf", arguments -> machine.state.get((Ref)arguments[0]).owner);
        bodies.put("leave", arguments -> machine.monitors.leave((Ref)arguments[0]));
        command("reenter", arguments -> machine.monitors.take((Ref)arguments[0], (Integer)arguments[1]));
        bodies.put("holdsLocks", arguments -> !machine.thread.held.isEmpty());
    }

    private void addData() {
        bodies.put("choose", arguments -> machine.choose((Integer)arguments[0]));
        bodies.put("isSampling", arguments -> machine.isSampling());
        bodies.put("sample", arguments -> machine.random.nextLong());
        bodies.put(
            "widen",
            arguments -> arguments[0] instanceof Unknown unknown ? unknown.derived() : machine.widen(arguments[0]));
        bodies.put("unknown", arguments -> machine.input());
        bodies.put("isUnknown", arguments -> arguments[0] instanceof Unknown);
        bodies.put("isKnown", arguments -> !(arguments[0] instanceof Unknown));
        bodies.put("isPlain",
                   arguments
                   -> arguments[0] == null || arguments[0] instanceof Unknown ||
                          machine.memory.typeOf(arguments[0]).resolve("toString()").owner.origin == Type.Origin.VALUE);
        bodies.put("fraction", arguments -> machine.input().within(0, Math.nextDown(1.0F)));
        bodies.put("anyLong", arguments -> machine.input().within(Long.MIN_VALUE, Long.MAX_VALUE));
        bodies.put("anyInt", arguments -> machine.input().within(Integer.MIN_VALUE, Integer.MAX_VALUE));
        bodies.put("below", arguments -> {
            if (arguments[0] instanceof Unknown bound) {
                return bound.within(0, bound.isBounded() ? bound.high() - 1 : Integer.MAX_VALUE);
            }
            int bound = (Integer)arguments[0];
            return bound > Arithmetic.SMALL_RANGE ? machine.input().within(0, bound - 1)
                                                  : (Object)machine.choose(bound);
        });
        command("guessed", arguments -> machine.noteGuess(text(arguments[0]), null));
        bodies.put("property", arguments -> {
            Object name = machine.host.contentOf(arguments[0]);
            if (name instanceof Unknown unknown) {
                return unknown.derived();
            }
            // A decision takes the place of this value.
            Site next = machine.userSite().method.code()[machine.userSite().index + 1];
            if (next.node instanceof FieldInsnNode put && next.opcode == Opcodes.PUTSTATIC &&
                machine.launch.flags().contains(machine.classes.named(put.owner).field(put.name))) {
                return 0;
            }
            int root = machine.classes.root(new Property(name));
            if (machine.state.root(root) == null) {
                machine.state.setRoot(root, machine.choose(2));
                machine.record("finds the property " + name + " " + isTrue(machine.state.root(root)), null);
            }
            return machine.state.root(root);
        });
    }

    private void addRecording() {
        Map<String, Consumer<Object[]>> notes = Map.of(
            "note",
            arguments
            -> machine.note((Ref)arguments[0], text(arguments[1])),
            "noteCount",
            arguments
            -> machine.recorder.call((Ref)arguments[0], text(arguments[1]), arguments[2].equals(1) ? "" : arguments[2]),
            "noteFor",
            arguments
            -> machine.recorder.call((Ref)arguments[0], text(arguments[1]), arguments[2]),
            "noteLevel",
            arguments
            -> machine.recorder.level((Ref)arguments[0], arguments[1]),
            "noteBegin",
            arguments -> machine.recorder.begin((Ref)arguments[0]), "noteEnd", arguments -> machine.recorder.end());
        notes.forEach((name, note) -> command(name, arguments -> {
                          if (machine.recorder != null) {
                              note.accept(arguments);
                          }
                      }));
        bodies.put("isRecording", arguments -> machine.recorder != null);
    }

    private void addLaunch() {
        bodies.put("isLibrary", arguments -> machine.launch.main() == null);
        bodies.put("arguments", arguments -> {
            List<String> given = machine.launch.arguments();
            return machine.host.fromHost(given == null ? new String[0] : given.toArray(new String[0]), false);
        });
        bodies.put("makeMain", arguments -> {
            Method main = machine.launch.main();
            if (!main.isStatic()) {
                machine.calls.enterAdapted(main.owner.resolve("<init>()"));
            }
            return null;
        });
        bodies.put("runMain", arguments -> {
            Method main = machine.launch.main();
            machine.calls.enterAdapted(main, main.isStatic() ? new Object[] {arguments[1]} : arguments);
            return null;
        });
        bodies.put("planSetUp", arguments -> machine.launch.clients().plan(machine.random));
        bodies.put("callLibrary", arguments -> {
            machine.launch.clients().call(machine, machine.state.get((Ref)arguments[0]).slots, (Integer)arguments[1]);
            return null;
        });
    }
}
