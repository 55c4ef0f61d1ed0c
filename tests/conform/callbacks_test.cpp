#include "cases.hpp"

namespace partialmodel::testing {
namespace {

using Callbacks = WithJdk;

TEST_F(Callbacks, ThatTheJdkDoesNotRun) {
    const auto around = [](const std::string& middle) {
        return "void copy() { printer.get();\n" + middle +
               "\n printer.print(); printer.put(); }"
               "javax.swing.JButton button; javax.swing.JTable table; List<Object> list; Set<Object> set;"
               "void setUp(java.awt.Container pane) { button.addActionListener(e -> printer.get()); pane.add(button); }"
               "class Nosy { public int hashCode() { printer.get(); return 0; } }"
               "class Tidy { protected void finalize() { printer.get(); } }";
    };
    expectAll({
        {"a getter", conforms, around("button.getText();")},
        {"another control", conforms, around("table.setRowHeight(1);")},
        {"a new listener", conforms, around("button.addActionListener(e -> printer.put());")},
        {"a click", partly, around("button.doClick(); /*!*/")},
        {"a list", conforms, around("list.add(new Nosy());")},
        {"a set", partly, around("set.add(new Nosy()); /*!*/")},
        {"a finalizer", conforms, around("set.add(new Tidy());")},
        {"one cause", partly, around("Nosy x = new Nosy(); set.add(x); set.add(x); set.add(x); set.remove(x);"),
         "3 more places"},
    });
}

TEST_F(Callbacks, ThatAreRegisteredOffThePaths) {
    const auto around = [](const std::string& middle, const std::string& setUp, const std::string& members = "") {
        return "void copy() { printer.get();\n" + middle + "\n printer.print(); printer.put(); }" +
               " void setUp(java.beans.PropertyChangeSupport support) throws Exception { " + setUp +
               " } java.beans.PropertyChangeSupport changes; " + members;
    };
    const std::string fire = "changes.firePropertyChange(\"n\", 0, 1); /*!*/";
    const std::string listener = "class Greedy implements java.beans.PropertyChangeListener { public void "
                                 "propertyChange(java.beans.PropertyChangeEvent e) { printer.get(); } }";
    const std::string stream = "class Spool extends OutputStream { public void write(int x) { printer.get(); } }";
    expectAll({
        {"a lambda", partly, around(fire, "support.addPropertyChangeListener(e -> printer.get());"),
         "may call printer.get"},
        {"an object", partly, around(fire, "support.addPropertyChangeListener(new Greedy());", listener)},
        {"a variable", partly, around(fire, "var g = new Greedy(); changes.addPropertyChangeListener(g);", listener)},
        {"never registered", conforms, around("changes.firePropertyChange(\"n\", 0, 1);", "new Greedy();", listener)},
        {"without kept calls", conforms,
         around("changes.firePropertyChange(\"n\", 0, 1);", "support.addPropertyChangeListener(e -> n++);")},
        {"with another class", conforms,
         around("System.out.println(List.of(1));", "support.addPropertyChangeListener(e -> printer.get());")},
        {"held by what is held", partly,
         around("java.util.logging.Logger.getGlobal().info(\"x\"); /*!*/",
                "var h = new java.util.logging.StreamHandler(new Spool(), null); "
                "java.util.logging.Logger.getGlobal().addHandler(h);",
                stream)},
        {"standard output", partly,
         around("System.out.println(); /*!*/", "System.setOut(new PrintStream(new Spool()));", stream)},
        {"a barrier's action", partly,
         around("try { barrier.await(); } catch (Exception e) {} /*!*/",
                "var made = new CyclicBarrier(2, () -> printer.get()); barrier = made;", "CyclicBarrier barrier;")},
        {"a future's next step", partly,
         around("done.complete(1); /*!*/", "var f = done; f.thenRun(printer::get);",
                "CompletableFuture<Integer> done;")},
        {"a comparator", partly,
         around("sorted.add(\"x\"); /*!*/",
                "Set<String> s = new TreeSet<>((x, y) -> printer.get(1) ? 0 : 1); sorted = s;", "Set<String> sorted;")},
        {"a stream that has not run", partly,
         around("pages.count(); /*!*/", "pages = List.of(1).stream().filter(printer::get);",
                "java.util.stream.Stream<Integer> pages;")},
        {"a thread that is started later", partly,
         around("worker.start(); /*!*/", "worker = new Thread(printer::get);", "Thread worker;")},
        {"a missing library", partly,
         around("bus.post(1); /*!*/", "Bus other = bus; other.on(e -> printer.get());", "Bus bus;")},
        {"its static methods", partly, around("Events.fire(); /*!*/", "Events.all().on(e -> printer.get());")},
        {"its builder", partly,
         around("client.send(); /*!*/", "",
                "Client client; Client make() { return Lib.builder().on(e -> printer.get()).build(); }")},
        {"another missing library", conforms,
         around("log.info(\"x\");", "Server.create().on(\"/\", e -> copy());", "Logger log;")},
        {"ways to start the thread", conforms,
         around(
             R"(pile.add("x"); pile.stream().map(String::trim).collect(java.util.stream.Collectors.toList()); pool.submit(() -> n++).isDone();
            new Thread(() -> n++).start(); Thread.yield(); CompletableFuture.completedFuture(1).join(); Optional.of(1).get();
            java.nio.file.Files.exists(null);)",
             R"(new Thread(this::copy).start(); pool.submit(this::copy); pile.forEach(s -> copy()); CompletableFuture.runAsync(this::copy);
            pile.stream().map(s -> new Thread(this::copy)).toList(); pool.execute(new FutureTask<>(this::copy, 0)); Optional.of(1).ifPresent(x -> copy());
            java.nio.file.Files.newDirectoryStream(null, (java.nio.file.Path file) -> { copy(); return true; });)",
             "ExecutorService pool; List<String> pile;"),
         "CompletableFuture.join is not modelled"},
    });
    // These bear on every listener and every task of their program, so they are read apart from the others.
    expectAll({
        {"by a reference", partly,
         around(fire, "List.of(new Greedy()).forEach(support::addPropertyChangeListener);", listener)},
        {"an executor of the project", partly,
         around("queue.tasks.remove().run();", "Executor e = queue; e.execute(() -> printer.get());",
                "Later queue; class Later implements Executor { Queue<Runnable> tasks; public void execute(Runnable r) "
                "{ tasks.add(r); } }")},
    });
}

TEST_F(Callbacks, LambdasAndUnknownCode) {
    const auto around = [](const std::string& middle, const std::string& members = "") {
        return "void copy() { printer.get();\n" + middle + "\n printer.print(); printer.put(); } " + members;
    };
    const std::string job = R"(List<Job> jobs; class Job implements Comparable<Job> {
        public int compareTo(Job other) { printer.get(); return 0; } public String toString() { printer.get(); return ""; } })";
    const std::string locked =
        " void locked(Runnable r) { printer.get(); try { r.run(); } finally { printer.put(); } }";
    expectAll({
        {"passed to a helper", conforms,
         "void copy() { locked(() -> printer.print()); locked(printer::print); }" + locked},
        {"a wrong one passed to a helper", violates, "void copy() { locked(printer::get); }" + locked},
        {"never run", conforms, around("Runnable r = () -> printer.get();")},
        {"run later", conforms, "void copy() { Runnable r = printer::put; printer.get(); printer.print(); r.run(); }"},
        {"kinds of reference", conforms,
         R"(static void end(Printer p) { p.put(); } class Job { Job() { printer.print(); } }
            void copy() { Consumer<Printer> a = Printer::get, c = Clerk::end; Supplier<Job> j = Job::new; a.accept(printer); j.get(); c.accept(printer); })"},
        {"in a field", conforms,
         "Runnable work = () -> printer.print(); void copy() { printer.get(); work.run(); printer.put(); }"},
        {"returned", conforms,
         "Runnable work() { return () -> printer.print(); } void copy() { printer.get(); work().run(); printer.put(); "
         "}"},
        {"stored by someone else", violates,
         around("hook.fire();", "interface Hook { void fire(); } Hook hook; void set(Hook h) { hook = h; } void init() "
                                "{ set(() -> printer.get()); }")},
        {"of a missing interface", violates, around("Callback c = () -> printer.get(); c.call();")},
        {"handed to a library", partly,
         "void copy() { printer.get();\n List.of(1).forEach(x -> printer.print()); /*!*/\n printer.put(); }",
         "may call printer.print"},
        {"handed through a helper", partly,
         around("later(this::copy);", "Executor pool; void later(Runnable r) { pool.execute(r); }"), "unknown code"},
        {"handed to a missing library", partly, around("Lib.each(x -> printer.get()); /*!*/")},
        {"a reference handed to a missing library", partly, around("Lib.each(printer::get); /*!*/")},
        {"a class handed to a missing library", partly,
         around("Lib.each(new Listener() { public void on() { printer.get(); } }); /*!*/")},
        {"a task handed to a thread", partly,
         around("new Thread(new Task()).start(); /*!*/",
                "class Task implements Runnable { public void run() { printer.get(); } }")},
        {"a thread that is started", partly,
         around("new Worker().start(); /*!*/", "class Worker extends Thread { public void run() { printer.get(); } }")},
        {"a kept call that is handed over", partly,
         "class Printer implements Closeable { void get() {} void put() {} void print() {} public void close() { "
         "put(); } } class Clerk { Printer printer; " +
             around("Lib.closeQuietly(printer); /*!*/") + "}"},
        {"composed by a library", partly, around("Consumer<Printer> c = Printer::get; c.andThen(p -> {});")},
        {"held by a library's object", partly,
         around("cache.get(); /*!*/",
                "final ThreadLocal<Boolean> cache = ThreadLocal.withInitial(() -> printer.get(1));")},
        {"reflection", partly,
         around("try { Printer.class.getMethod(\"get\").invoke(printer); } catch (Exception e) {} /*!*/"),
         "reflection"},
        {"reflection for a missing call", partly,
         "void copy() throws Exception { printer.get(); printer.print(); "
         "Printer.class.getMethod(\"put\").invoke(printer); }",
         "reflection"},
        {"a receiver of unknown type", partly, around("Lib.find().get(); /*!*/"), "could be printer.get"},
        {"a helper of unknown type", partly, around("Lib.find().sneak(); /*!*/", "void sneak() { printer.get(); }"),
         "--classpath"},
        {"an argument of unknown type", violates,
         around("help(Lib.find());", "void help(String s) { printer.get(); }")},
        {"that fits two overloads", partly,
         around("help(Lib.find());", "void help(String s) {} void help(Integer i) { printer.get(); }")},
        {"ordinary code", conforms,
         around(R"(List<String> names = new ArrayList<>(); Map<String, Integer> sizes = new HashMap<>();
            names.add("a" + n); sizes.put(names.get(0), sizes.get("a")); names.forEach(System.out::println);
            names.stream().map(s -> s.trim()).filter(s -> !s.isEmpty()).sorted(Comparator.comparing(String::length)).count();
            System.out.printf("%s %s%n", printer, new StringBuilder().append(n)); Optional.of(1).get(); System.out.print(n);
            for (var entry : sizes.entrySet()) { n += entry.getValue(); } Supplier<String> s = () -> ""; s.get();
            java.util.logging.Logger.getLogger("x").info(() -> "x" + n);)")},
        {"missing libraries", conforms,
         around(R"(log.info("{} {}", printer, this); LoggerFactory.getLogger(Clerk.class).debug("x");
            cache.get(); cache.put("k", Lib.make().with(x -> x.name()).get(1, 2)); org.lib.Metrics.count(); new Gauge(n).put(); @Nullable var v = Lib.CONSTANT;)",
                "@Inject Logger log; Cache<String, Thing> cache;")},
        {"a missing superclass", conforms,
         "class Clerk extends Service<String> { Printer printer; " +
             around("trace(\"x\"); super.trace(this.name());", "public void other() { printer.get(); }") + "}"},
        {"a missing superclass that may call back", partly,
         "class Clerk extends Service { Printer printer; " +
             around("refresh(); /*!*/", "@Override protected void onRefresh() { printer.get(); }") + "}"},
        {"a hook of a library's class", partly,
         around(R"(recent.put("a", "b"); /*!*/)",
                "Map<String, String> recent = new LinkedHashMap<>() { protected boolean "
                "removeEldestEntry(Map.Entry<String, String> e) { return printer.get(1); } };")},
        {"a hook that a lower class declares", partly,
         around("new Task().invoke(); /*!*/",
                "class Task extends RecursiveAction { protected void compute() { printer.get(); } }")},
        {"elements that are sorted", partly, around("jobs.stream().sorted().count(); /*!*/", job), "compareTo"},
        {"elements that are printed", partly, around("System.out.println(jobs); /*!*/", job), "may call printer.get"},
        {"elements that are counted", conforms, around("n = jobs.size();", job)},
        {"a record that is printed", partly,
         around("String s = \"\" + order; /*!*/", job + "record Order(List<Job> all) {} Order order;")},
        {"a lambda's default method", partly,
         around("Step s = () -> {}; new Thread(s).run(); /*!*/",
                "interface Step extends Runnable { void go(); default void run() { new Printer().get(); } }")},
        {"a lambda with a marker", partly,
         around("hook.fire();",
                "interface Hook { void fire(); } class Idle implements Hook { public void fire() {} } Hook hook; void "
                "set(Hook h) { hook = h; } void init() { set((Serializable & Hook) () -> printer.get()); }")},
        {"a proxy", partly,
         around(
             "step.go(); /*!*/",
             "interface Step { void go(); } class Idle implements Step { public void go() {} } Step step; void init() "
             "{ step = (Step) java.lang.reflect.Proxy.newProxyInstance(null, null, (p, m, a) -> printer.get(1)); }")},
        {"a clerk that is a thread", conforms,
         "class Clerk extends Thread { Printer printer; public void run() { copy(); } " +
             around("System.out.println(getName() + isInterrupted()); System.out.println(this);") + "}"},
    });
}

} // namespace
} // namespace partialmodel::testing
