package javacalls.vm;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javacalls.Json;
import javacalls.Refusal;
import javacalls.Subject;
import javacalls.jdk.Vm;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Can a program deadlock? Its flags are split on as it reads them, and each case gets searches and random walks. */
final class Analysis {
    /** For one run, however many programs it has. The cases of its flags may take four times that in all. */
    private static final long USUAL_WORK = 300_000_000;
    private static final int MOST_WALKS = 20_000;
    private static final Set<String> INTERRUPTING = Set.of("interrupt", "shutdownNow", "cancel", "invokeAny");

    private final Classes classes;
    private final Subject subject;
    private final Command.Options options;
    private final Effort effort;
    private final Machine machine;
    private final Map<Field, String> flags = new LinkedHashMap<>();
    private final List<Json> cases = new ArrayList<>();
    private final int features;

    Analysis(Subject subject, Command.Options options) {
        this.subject = subject;
        effort = new Effort(options.deadline());
        this.options = options;
        classes = new Classes(subject);
        machine = new Machine(classes, effort);
        features = classes.users.stream().anyMatch(Analysis::mayInterrupt) ? Vm.INTERRUPTS : 0;
    }

    /** That must be known from the start: a cycle of waits that an interrupt will break is no deadlock. */
    private static boolean mayInterrupt(Type type) {
        for (Method method : type.methods.values()) {
            for (AbstractInsnNode instruction : method.node.instructions) {
                if (instruction instanceof MethodInsnNode call
                        ? INTERRUPTING.contains(call.name)
                        : instruction instanceof org.objectweb.asm.tree.InvokeDynamicInsnNode dynamic &&
                              dynamic.bsmArgs.length > 1 &&
                              dynamic.bsmArgs[1] instanceof org.objectweb.asm.Handle target &&
                              INTERRUPTING.contains(target.getName())) {
                    return true;
                }
            }
        }
        return false;
    }

    Json run() {
        options.flags().forEach(name -> flags.putIfAbsent(flagNamed(name), name));
        List<Type> offered = options.main().isEmpty() ? classes.users : List.of(typeNamed(options.main()));
        List<Method> mains =
            offered.stream().map(Analysis::mainOf).filter(main -> main != null && !options.isLibrary()).toList();
        if (options.wantsBehaviours() && mains.size() != 1) {
            throw new Refusal(mains.isEmpty() ? "there is no main method to follow"
                                              : "several classes have a main method; choose one with --main");
        }
        long work = USUAL_WORK * options.effort();
        for (Method main : mains) {
            split(new Launch(main, null, options.arguments(), flags.keySet(), Map.of()), work / mains.size(),
                  effort.spent() + 4 * work / mains.size());
        }
        if (mains.isEmpty()) {
            Clients clients = new Clients(classes, offered);
            if (clients.isEmpty()) {
                throw new Refusal(
                    "there is nothing to check: the code has no main method, and no other that a thread could call");
            }
            split(new Launch(null, clients, List.of(), flags.keySet(), Map.of()), work, 4 * work);
        }
        List<Json> decisions = new ArrayList<>();
        flags.forEach(
            (flag, name)
                -> decisions.add(
                    new Json()
                        .put("name", name)
                        .put("values",
                             Launch.constantsOf(flag, classes).stream().map(constant -> constant.name).toList())));
        Json answer = options.wantsBehaviours() ? behaviours(work / 3) : new Json();
        return answer.put("programs", mains.stream().map(main -> main.owner.name.replace('/', '.')).toList())
            .put("decisions", decisions)
            .put("cases", cases);
    }

    /** Exact loop counts make a long model, but threads that wait for each other's signals may need them. */
    private Json behaviours(long work) {
        String failure = "it has too many states";
        Json answer = null;
        for (boolean pinsBranches : List.of(false, true)) {
            machine.abstraction = new Abstraction(pinsBranches, features);
            machine.recorder = new Recorder(machine);
            effort.allow(work);
            try {
                do {
                    machine.recorder.beginPass();
                    new Search(machine).run();
                } while (machine.abstraction.hasChanged);
                Behaviours behaviours = new Behaviours(machine.recorder, machine.launch.main().owner);
                answer = behaviours.describe().put("unrecorded", Findings.describe(machine.abstraction.gaps));
                if (behaviours.onlyLock()) {
                    break;
                }
            } catch (Effort.Exhausted exhausted) {
                failure = effort.isLate() ? "the time limit was reached" : failure;
            } catch (Behaviours.TooLong tooLong) {
                failure = tooLong.getMessage();
            }
        }
        if (answer == null) {
            throw new Refusal("the program's threads cannot be written as a model, as " + failure +
                              "; `pm-sat check --code` needs no model");
        }
        return answer;
    }

    private static Method mainOf(Type type) {
        Method main = type.methods.getOrDefault("main([Ljava/lang/String;)",
                                                Runtime.version().feature() >= 25 ? type.methods.get("main()") : null);
        boolean canStart = main != null && main.resultSlots == 0 &&
                           !main.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_ABSTRACT) &&
                           (main.isStatic() || (Runtime.version().feature() >= 25 && type.resolve("<init>()") != null));
        return canStart ? main : null;
    }

    private Type typeNamed(String name) {
        String wanted = "." + name.replace('$', '.');
        List<Type> found =
            classes.users.stream().filter(type -> ("." + type.name.replaceAll("[/$]", ".")).endsWith(wanted)).toList();
        List<Type> exact = found.stream().filter(type -> type.name.length() == name.length()).toList();
        if (exact.size() != 1 && found.size() != 1) {
            throw new Refusal(
                found.isEmpty()
                    ? "the code has no class '" + name + "'"
                    : "several classes are called '" + name + "': " +
                          String.join(", ", found.stream().map(type -> type.name.replaceAll("[/$]", ".")).toList()));
        }
        return (exact.size() == 1 ? exact : found).get(0);
    }

    private Field flagNamed(String name) {
        int dot = name.lastIndexOf('.');
        if (dot <= 0) {
            throw new Refusal("a flag is named as Class.FIELD, not '" + name + "'");
        }
        Field flag = typeNamed(name.substring(0, dot)).field(name.substring(dot + 1));
        if (flag == null) {
            throw new Refusal("the class " + name.substring(0, dot) + " has no field '" + name.substring(dot + 1) +
                              "'");
        }
        if (!flag.owner.staticFields.contains(flag) || flag.constant != null || flag.isEnumConstant ||
            (!flag.descriptor.equals("Z") && Launch.constantsOf(flag, classes).isEmpty())) {
            throw new Refusal(
                name + " cannot be a decision, as it is not a static field of type boolean or of an enum of the code");
        }
        return flag;
    }

    private void split(Launch launch, long work, long end) {
        try {
            Findings findings = new Findings();
            if (effort.spent() < end && !effort.isLate()) {
                machine.launch = launch;
                settle(findings, work);
            } else if (!effort.isLate()) {
                findings.gaps.add(
                    new Abstraction.Gap(null, "there are too many settings of the flags to try; --effort allows more"));
            }
            if (subject.lacksProgram() && options.main().isEmpty() && launch.main() != null) {
                findings.isProved = false;
                findings.gaps.add(new Abstraction.Gap(
                    null, "a file that is left out has a main method; choose a program with --main"));
            }
            if (effort.isLate() && !findings.isSettled()) {
                findings.gaps.add(new Abstraction.Gap(null, "the time limit was reached"));
            }
            List<Integer> settings =
                flags.keySet().stream().map(flag -> launch.settings().getOrDefault(flag, -1)).toList();
            cases.add(findings.describe()
                          .put("settings", settings)
                          .put("program", launch.main() == null ? "" : launch.main().owner.name.replace('/', '.')));
        } catch (Launch.Undecided undecided) {
            int values = undecided.flag.descriptor.equals("Z") ? 2 : Launch.constantsOf(undecided.flag, classes).size();
            for (int value = 0; value < values; ++value) {
                Map<Field, Integer> settings = new LinkedHashMap<>(launch.settings());
                settings.put(undecided.flag, value);
                split(new Launch(launch.main(), launch.clients(), launch.arguments(), launch.flags(), settings), work,
                      end);
            }
        }
    }

    /** Short attempts of each kind come before long ones. */
    private void settle(Findings findings, long work) {
        if (machine.launch.main() == null) {
            walk(findings, work / 100);
            if (findings.isSettled() || provesOrder(findings)) {
                return;
            }
            walk(findings, work / 10);
            findings.gaps.clear();
            findings.gaps.add(new Abstraction.Gap(
                null, "the code has no main method, so any number of threads may call it; " + findings.states +
                          " made-up clients with two or three threads did not deadlock for certain"));
            return;
        }
        Abstraction coarse = new Abstraction(false, features);
        Abstraction fine = new Abstraction(true, features);
        boolean isExplored = search(findings, coarse, work / 50) || search(findings, fine, work / 50);
        if (!findings.isSettled()) {
            walk(findings, work / 100);
        }
        if (!findings.isSettled() && (coarse.maySpin || fine.maySpin || !provesOrder(findings))) {
            walk(findings, work / (isExplored ? 20 : 6));
        }
        if (!findings.isSettled() && !isExplored && !search(findings, coarse, work / 2) &&
            !search(findings, fine, work / 4)) {
            findings.gaps.add(new Abstraction.Gap(machine.launch.main().code()[0],
                                                  "this program has too many states: the search stopped after " +
                                                      findings.states +
                                                      ", and random runs found no deadlock; --effort allows more"));
        }
    }

    private boolean provesOrder(Findings findings) {
        boolean isLibrary = machine.launch.main() == null;
        if (findings.deadlock != null || (isLibrary && !subject.leftOut().isEmpty()) ||
            !new LockOrder(machine).isAcyclic()) {
            return false;
        }
        findings.isProved = findings.isOrdered = true;
        findings.gaps.clear();
        findings.widened = Set.of();
        findings.assumptions.clear();
        findings.assumptions.addAll(LockOrder.assumptions(isLibrary));
        return true;
    }

    /** Refines the abstraction until a pass has an answer. Returns false if it runs out of work first. */
    private boolean search(Findings findings, Abstraction abstraction, long work) {
        machine.abstraction = abstraction;
        effort.allow(work);
        Search search = null;
        try {
            Deadlock deadlock;
            do {
                search = new Search(machine);
                deadlock = search.run();
                if (deadlock != null && !deadlock.isCertain()) {
                    Event.upTo(deadlock.state().history)
                        .stream()
                        .map(Event::widened)
                        .filter(site -> site != null)
                        .forEach(abstraction::pin);
                }
            } while (abstraction.hasChanged && (deadlock == null || !deadlock.isCertain()));
            findings.add(deadlock);
            findings.isProved = deadlock == null && abstraction.gaps.isEmpty();
            findings.gaps.clear();
            findings.widened = abstraction.widened();
            return true;
        } catch (Effort.Exhausted exhausted) {
            return false;
        } finally {
            findings.states = Math.max(findings.states, search.states());
            findings.gaps.addAll(abstraction.gaps);
            findings.assumptions.addAll(abstraction.assumptions);
        }
    }

    private void walk(Findings findings, long work) {
        machine.abstraction = new Abstraction(false, features);
        effort.allow(work);
        Walks walks = new Walks(machine);
        try {
            findings.add(walks.run(MOST_WALKS * options.effort()));
        } catch (Effort.Exhausted exhausted) {
            findings.add(walks.possible);
        }
        findings.add(walks.possible);
        findings.assumptions.addAll(machine.abstraction.assumptions);
        if (machine.launch.main() == null) {
            findings.states = walks.count;
        }
    }
}
