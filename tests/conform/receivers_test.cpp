#include "cases.hpp"

namespace partialmodel::testing {
namespace {

using Receivers = WithJdk;

TEST_F(Receivers, ClassesAndDispatch) {
    const std::string round = "void copy() { printer.get(); printer.print(); printer.put(); }";
    const std::string twoPrinters = R"( interface Printer { void get(); void put(); void print(); }
        class Plain implements Printer { public void get() {} public void put() {} public void print() {} }
        class Greedy extends Plain { public void print() { get(); } })";
    const std::string steps = R"( interface Step { void run(Printer p); }
        class Good implements Step { public void run(Printer p) { p.print(); } })";
    expectAll({
        {"interfaces that only the model has", conforms, R"(
            class Laser implements uPrinter { public void get() {} public void put() {} public void print() {} }
            class Clerk implements uClerk { cPrinter printer; @Override public void copy() { printer.get(); printer.print(); printer.put(); } }
            /* interface Printer */)"},
        {"fields that are not declared", conforms, "class Clerk { " + round + " }"},
        {"a prefix on the class", conforms,
         "class Clerk { cPrinter printer; " + round +
             " } class cPrinter { void get() {} void put() {} void print() {} }"},
        {"a receiver goes by its type", conforms,
         "Printer any; void copy() { any.get(); this.any.print(); new Printer[] {any}[0].put(); }"},
        {"an override departs", partly, "class Clerk { Printer printer; " + round + " }" + twoPrinters},
        {"a binding leaves it out",
         conforms,
         "class Clerk { Printer printer; " + round + " }" + twoPrinters,
         "",
         "",
         {{"cPrinter", "case5.Plain"}}},
        {"an inherited entry", conforms, "class Base { Printer printer; " + round + " } class Clerk extends Base {}"},
        {"template method", conforms,
         R"(abstract class Base { Printer printer; abstract void work(); void copy() { printer.get(); work(); printer.put(); } }
            class Clerk extends Base { void work() { printer.print(); } } class Other extends Base { void work() {} })"},
        {"a subclass of the entry's class", partly,
         "class Clerk { Printer printer; void work() { printer.print(); } void copy() { printer.get(); work(); "
         "printer.put(); } } class Lazy extends Clerk { void work() {} }"},
        {"super", conforms,
         "class Base { Printer printer; void work() { printer.get(); } } class Clerk extends Base { void work() { "
         "super.work(); printer.print(); } void copy() { work(); printer.put(); } }"},
        {"an override that calls super is one call", conforms, "class Clerk { Printer printer; " + round + R"( }
            class Printer { void get() { get(0); } void get(int t) {} void put() {} void print() {} }
            class Logged extends Printer { void get() { super.get(); } })"},
        {"one implementation", conforms,
         "class Clerk { Printer printer; Step step; void copy() { printer.get(); step.run(printer); printer.put(); } "
         "}" +
             steps},
        {"two implementations", partly,
         "class Clerk { Printer printer; Step step; void copy() { printer.get(); step.run(printer); printer.put(); } } "
         "class Bad implements Step { public void run(Printer p) {} }" +
             steps},
        {"an interface is bound",
         conforms,
         "class Clerk { Printer printer; Step step; void copy() { printer.get(); step.run(printer); printer.put(); } } "
         "class Bad implements Step { public void run(Printer p) {} }" +
             steps,
         "",
         "",
         {{"case13.Step", "case13.Good"}}},
        {"an object whose class is known", conforms,
         "class Clerk { Printer printer; void copy() { Step step = new Good(); printer.get(); step.run(printer); "
         "printer.put(); } } class Bad implements Step { public void run(Printer p) {} }" +
             steps},
        {"implemented by a superclass", violates,
         R"(interface Step { void run(Printer p); } class Base { public void run(Printer p) { p.get(); } } class Both extends Base implements Step {}
            class Clerk { Printer printer; Step step; void copy() { printer.get(); step.run(printer); printer.print(); printer.put(); } })"},
        {"default method", conforms,
         "interface Works { default void work(Printer p) { p.print(); } } class Clerk implements Works { Printer "
         "printer; void copy() { printer.get(); work(printer); printer.put(); } }"},
        {"enum constants", partly,
         "enum Mode { A { void go(Printer p) { p.print(); } }, B; void go(Printer p) {} } Mode mode; void copy() { "
         "printer.get(); mode.go(printer); printer.put(); }"},
        {"static helper", conforms,
         "static class Util { static void all(Printer p) { p.get(); p.print(); p.put(); } } void copy() { "
         "Util.all(printer); }"},
        {"static component", conforms,
         "class Printer { static void get() {} static void put() {} static void print() {} } class Clerk { static void "
         "copy() { Printer.get(); Printer.print(); Printer.put(); } }"},
        {"static initialiser", partly,
         "static class Util { static { new Printer().get(); } static void f() {} } void copy() { printer.get();\n "
         "Util.f(); /*!*/\n printer.print(); printer.put(); }",
         "static initialiser"},
        {"constructors and initialisers", conforms, R"(class Base { Base() { printer.get(); } }
            class Job extends Base { boolean done = printer.print(1); Job() { this(1); } Job(int x) { printer.put(); } } void copy() { new Job(); })"},
        {"a hidden call in an initialiser", violates,
         "class Job { { printer.get(); } } void copy() { printer.get(); new Job(); printer.print(); printer.put(); }"},
        {"generics", conforms,
         R"(static class Box<T> { T item; T open() { return item; } } Box<Printer> box; List<? extends Printer> all;
            <T extends Printer> void use(T p) { p.print(); } void copy() { box.open().get(); use(printer); all.get(0).put(); })"},
        {"a generic override", violates,
         R"(interface Op<T> { void on(T t); } class Take implements Op<Printer> { public void on(Printer p) { p.get(); } }
            Op<Printer> op; void copy() { printer.get(); op.on(printer); printer.print(); printer.put(); })"},
        {"inner, local and anonymous classes", conforms, R"(class Inner { void take() { Clerk.this.printer.get(); } }
            void copy() { new Inner().take(); class Local { void go() { printer.print(); } } new Local().go();
            new Runnable() { public void run() { printer.put(); } }.run(); })"},
        {"record", conforms,
         "record Desk(Printer machine) {} void copy() { Desk d = new Desk(printer); d.machine().get(); "
         "d.machine.print(); printer.put(); }"},
        {"pattern", conforms,
         "Object o; void copy() { if (o instanceof Printer p && b) { p.get(); ((Printer) o).print(); p.put(); } }"},
        {"toString by concatenation", violates,
         R"(final class Label { public String toString() { printer.get(); return ""; } }
            void copy() { printer.get(); String s = "x" + new Label(); printer.print(); printer.put(); })"},
        {"iterator by for-each", partly,
         R"(class Pages implements Iterable<String> { public Iterator<String> iterator() { return new Iterator<>() {
            public boolean hasNext() { return b; } public String next() { printer.print(); return ""; } }; } }
            void copy() { printer.get(); for (String s : new Pages()) {} printer.put(); })"},
        {"a type that another object may have", partly,
         R"(interface Device { void get(); } class Fax implements Device { public void get() {} }
            class Printer implements Device { public void get() {} void put() {} void print() {} }
            class Clerk { Printer printer; Device device; void copy() { device.get(); printer.print(); printer.put(); } })",
         "or on some other object"},
        {"an overload that repeats its call", partly,
         "class Printer { void get() {} void get(int n) { while (n-- > 0) get(); } void put() {} void print() {} } "
         "class Clerk { Printer printer; void copy() { printer.get(2); printer.print(); printer.put(); } }"},
        {"an argument of a wider type", conforms,
         R"(interface Device { void get(); } class Fax implements Device { public void get() {} }
            class Printer implements Device { public void get() {} void put() {} void print() {} }
            class Clerk { Printer p; Fax fax; void take(Device d) { d.get(); } void copy() { take(p); take(fax); p.print(); p.put(); } })"},
    });
}

TEST_F(Receivers, SeveralInstancesOfOneClass) {
    const std::string bank =
        R"(interface component cAccount { void get(); void put(); } interface component cClerk { void transfer(Account a, Account b); }
        interface connector cBank (cClerk T, cAccount from, cAccount to) { T.transfer = (from.get -> to.get -> to.put -> from.put -> T.transfer); })";
    const auto clerk = [](const std::string& members) {
        return "class Account { int id; void get() {} void put() {} } class Clerk { boolean b; " + members +
               "\n void both(Account x, Account y) { x.get(); y.get(); y.put(); x.put(); } }";
    };
    const auto withFields = [&](const std::string& body, const std::string& members = "") {
        return clerk("Account from, to; void transfer(Account p, Account q) { " + body + " } " + members);
    };
    const std::string byParameters =
        clerk("void transfer(Account from, Account to) {\n from.get(); /*!*/\n to.get(); to.put(); from.put(); }");
    const std::map<std::string, std::string> bound{{"T.p", "from"}, {"T.q", "to"}};
    const std::string guard = "static class Guard implements AutoCloseable { private final Account to; Guard(Account "
                              "a) { to = Objects.requireNonNull(a); to.get(); } public void close() { to.put(); } }";
    expectAll({
        {"parameters are never taken by their names", partly, byParameters, "--bind T.from=INSTANCE", bank},
        {"nor are locals", partly,
         clerk("void transfer(Account p, Account q) { Account from = p, to = q; both(from, to); }"), "ambiguous", bank},
        {"nor when they hide fields", partly,
         clerk("Account from, to; void transfer(Account from, Account to) { both(from, to); }"), "ambiguous", bank},
        {"bound", conforms, withFields("both(p, q);"), "", bank, bound},
        {"bound the other way", violates, withFields("both(q, p);"), "calls to.get", bank, bound},
        {"half bound", partly, withFields("both(p, q);"), "ambiguous", bank, {{"T.p", "from"}}},
        {"bound, then swapped", partly, withFields("if (b) { Account t = p; p = q; q = t; } both(p, q);"), "ambiguous",
         bank, bound},
        {"a binding does not overrule an argument",
         violates,
         withFields("both(to, from);"),
         "",
         bank,
         {{"T.x", "from"}, {"T.y", "to"}}},
        {"fields", conforms, withFields("both(from, this.to);"), "", bank},
        {"fields, swapped into a helper", violates,
         withFields("swap(to, from);", "void swap(Account from, Account to) { both(from, to); }"), "", bank},
        {"a helper both ways", partly, withFields("if (b) both(from, to); else both(to, from);"), "calls to.get", bank},
        {"locals and getters", conforms,
         withFields("var first = source(); both(first, same(to));",
                    "Account source() { return from; } <T> T same(T t) { return t; }"),
         "", bank},
        {"a local that changes", conforms,
         withFields("Account a = from; a.get(); a = to; a.get(); a.put(); from.put();"), "", bank},
        {"a local that starts as null", conforms,
         withFields("Account a = null; while (b) {} a = from; while (b) {} both(a, to);"), "", bank},
        {"ordered at run time", partly, withFields("both(from.id < to.id ? from : to, from.id < to.id ? to : from);"),
         "", bank},
        {"fields that are swapped", partly,
         withFields("both(from, to);", "void flip() { Account t = from; from = to; to = t; }"), "", bank},
        {"fields that a setter swaps", partly,
         withFields("set(to, from); both(from, to);", "void set(Account x, Account y) { from = x; to = y; }"),
         "the field from is given to", bank},
        {"fields that a setter keeps", conforms,
         withFields("set(from, to); both(from, to);", "void set(Account x, Account y) { from = x; to = y; }"), "",
         bank},
        {"a field with another name", partly, withFields("both(spare, to);", "Account spare;"), "--bind T.x", bank},
        {"a field that is bound",
         conforms,
         withFields("both(spare, to);", "Account spare;"),
         "",
         bank,
         {{"T.spare", "from"}}},
        {"a field that is an alias", conforms, withFields("both(spare, to);", "final Account spare = from;"), "", bank},
        {"elements", partly, withFields("both(all[0], all[1]);", "Account[] all;"), "ambiguous", bank},
        {"through a constructor", conforms,
         withFields("try (Guard a = new Guard(from); Guard c = new Guard(to)) {}", guard), "", bank},
        {"through a constructor, swapped", violates,
         withFields("try (Guard a = new Guard(to); Guard c = new Guard(from)) {}", guard), "", bank},
        {"through a record", conforms,
         withFields("Pair r = new Pair(from, to); both(r.one(), r.two());", "record Pair(Account one, Account two) {}"),
         "", bank},
        {"captured by a lambda", conforms,
         withFields("Account x = from; Consumer<Account> c = y -> both(x, y); c.accept(to);"), "", bank},
        {"captured by a class", violates,
         withFields("Account x = to; new Object() { void go() { both(x, from); } }.go();"), "", bank},
    });
}

TEST_F(Receivers, FieldsThatAreSetUpCrossed) {
    const std::string parts =
        R"(interface component cAccount { void get(); void put(); } interface component cClerk { void transfer(); }
        interface connector cBank (cClerk P, cClerk Q, cAccount from, cAccount to) {
        P.transfer = (from.get -> to.get -> to.put -> from.put -> P.transfer); )";
    const std::string alike = parts + "Q.transfer = (from.get -> to.get -> to.put -> from.put -> Q.transfer); }";
    const std::string crossed = parts + "Q.transfer = (to.get -> from.get -> from.put -> to.put -> Q.transfer); }";
    const auto setUp = [](const std::string& body, const std::string& members = "") {
        return R"(class Account { void get() {} void put() {} }
            class Clerk { Account from, to; Clerk() {} Clerk(Account x, Account y) { from = Objects.requireNonNull(x); to = y; }
            void set(Account x, Account y) { from = x; to = y; } void transfer() { from.get(); to.get(); to.put(); from.put(); } }
            class Main { static void main(Account[] all, Map<String, Account> byName) { Account a = new Account(), b = new Account(); )" +
               body + " } " + members + " }";
    };
    const std::string both = setUp("new Clerk(a, b); new Clerk(b, a);");
    const std::map<std::string, std::string> bound{
        {"P.from", "from"}, {"P.to", "to"}, {"Q.from", "to"}, {"Q.to", "from"}};
    const std::string factory =
        "static Account open() { return same(new Account()); } static <T> T same(T t) { return t; }";
    const std::string one =
        R"(interface component cAccount { void get(); void put(); } interface component cClerk { void transfer(Account a, Account b); }
        interface connector cBank (cClerk T, cAccount from, cAccount to) { T.transfer = (from.get -> to.get -> to.put -> from.put -> T.transfer); })";
    const std::string byCommand = R"(class Account { void get() {} void put() {} }
        record Move(Account from, Account to) { void run() { from.get(); to.get(); to.put(); from.put(); } }
        class Clerk { void transfer(Account p, Account q) { new Move(p, q).run(); } })";
    expectAll({
        {"alike", conforms, setUp("new Clerk(a, b); new Clerk().set(a, b);"), "", alike},
        {"crossed", partly, both, "the field from may be given the same object as Clerk", alike},
        {"crossed, as in the model", partly, both, "--bind Q.from=INSTANCE", crossed},
        {"and bound", conforms, both, "", crossed, bound},
        {"and bound against the model", violates, both, "", alike, bound},
        {"by a setter", partly, setUp("new Clerk(a, b); new Clerk().set(b, a);"), "same object", alike},
        {"by assignment", partly, setUp("new Clerk(a, b); Clerk c = new Clerk(); c.from = b; c.to = a;"), "same object",
         alike},
        {"by a helper", partly,
         setUp("hire(a, b); hire(b, a);", "static void hire(Account x, Account y) { new Clerk(x, y) {}; }"),
         "same object", alike},
        {"in lambdas", partly,
         setUp("new Thread(() -> new Clerk(a, b).transfer()); new Thread(() -> new Clerk(b, a).transfer());"),
         "same object", alike},
        {"alike in lambdas", conforms,
         setUp("new Thread(() -> new Clerk(a, b).transfer()); new Thread(() -> new Clerk(a, b).transfer());"), "",
         alike},
        {"by a condition", partly, setUp("for (int i = 0; i < 2; i++) new Clerk(i == 0 ? a : b, i == 0 ? b : a);"),
         "same object", alike},
        {"from fields of the other name", partly,
         setUp("new Clerk(to, from);", "static Account from = new Account(), to = new Account();"),
         "the field from is given to", alike},
        {"from fields of the same name", conforms,
         setUp("new Clerk(from, to);", "static Account from = new Account(), to = new Account();"), "", alike},
        {"from a factory", conforms,
         setUp("Account c = open(), d = open(); for (;;) new Clerk(same(c), same(d));", factory), "", alike},
        {"from a factory, crossed", partly,
         setUp("Account c = open(), d = open(); new Clerk(c, d); new Clerk(same(d), same(c));", factory), "same object",
         alike},
        {"in a ring", partly, setUp("for (int i = 0; i < 2; i++) new Clerk(all[i], all[(i + 1) % 2]);"), "look-up",
         alike},
        {"by constant keys", conforms,
         setUp("var m = new HashMap<>(byName); new Clerk(m.get(\"a\"), m.get(\"b\")); new Clerk(m.get(\"a\"), "
               "m.get(\"b\"));"),
         "", alike},
        {"by constant indices", conforms,
         setUp("Account[] two = {a, b}; new Clerk(two[0], two[1]); new Clerk(two[0], two[1]);"), "", alike},
        {"by constant indices, crossed", partly,
         setUp("Account[] two = {a, b}; new Clerk(two[0], two[1]); new Clerk(two[1], two[0]);"), "look-up", alike},
        {"from each of some pairs", partly,
         setUp("for (Account[] two : new Account[][] {{a, b}, {b, a}}) new Clerk(two[0], two[1]);"), "look-up", alike},
        {"by a reference to the constructor", partly,
         setUp("BiFunction<Account, Account, Clerk> f = Clerk::new; f.apply(a, b); f.apply(b, a);"), "look-up", alike},
        {"arguments that are put in fields", partly, byCommand, "an argument of Clerk", one},
        {"and bound", conforms, byCommand, "", one, {{"T.p", "from"}, {"T.q", "to"}}},
    });
}

} // namespace
} // namespace partialmodel::testing
