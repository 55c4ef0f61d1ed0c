#include "cases.hpp"

#include <fmt/format.h>

namespace partialmodel::testing {
namespace {

using Designs = WithJdk;
using Patterns = std::vector<DesignPattern>;

/// Sixty optional calls, of which the code makes every third.
Case manyDesigns() {
    Case test{"2^60 designs"};
    std::string declarations;
    std::string steps;
    std::string methods;
    std::string calls;
    DesignPattern design;
    for (int step = 0; step < 60; ++step) {
        declarations += fmt::format("void s{}(); ", step);
        steps += fmt::format("@Label(\"d{0}\") [printer.s{0}] -> ", step);
        methods += fmt::format("void s{}() {{}} ", step);
        calls += step % 3 == 0 ? fmt::format("printer.s{}(); ", step) : "";
        design[fmt::format("d{}", step)] = {step % 3 == 0 ? 1 : 0};
    }
    test.model =
        fmt::format("interface component cPrinter {{ {} void end(); }} interface component cClerk {{ void copy(); }} "
                    "interface connector c (cClerk P, cPrinter printer) {{ P.copy = ({} printer.end -> P.copy); }}",
                    declarations, steps);
    test.java = fmt::format(
        "class Printer {{ {} void end() {{}} }} class Clerk {{ Printer printer; void copy() {{ {} printer.end(); }} }}",
        methods, calls);
    test.implements = {design};
    return test;
}

TEST_F(Designs, WhichOnesTheCodeImplements) {
    const std::string optional = "P.copy = (printer.get -> [printer.print] -> printer.put -> P.copy);";
    const std::string choice = "P.copy = (printer.get -> (printer.print | scanner.scan) -> printer.put -> P.copy);";
    const std::string alternative = "P.copy = (printer.get -> {printer.print, scanner.scan} -> printer.put -> P.copy);";
    const std::string either =
        "void copy() { printer.get(); if (b) printer.print(); else scanner.scan(); printer.put(); }";
    const std::string endless = "P.copy = (scanner.scan -> LOOP); LOOP = (printer.get -> printer.put -> LOOP);";
    const std::string twoClerks =
        R"(interface component cPrinter { void get(); void put(); void print(); } interface component cClerk { void copy(); }
        interface connector c (cClerk P, cClerk Q, cPrinter printer) { WORK = (printer.get -> [printer.print] -> printer.put);
        P.copy = (WORK -> P.copy); Q.copy = (WORK -> Q.copy); )";
    const std::string clerks =
        R"(class Clerk { Printer printer; void copy() { printer.get(); printer.print(); printer.put(); } }
        class Idle { Printer printer; void copy() { printer.get(); printer.put(); } })";
    const std::string observer =
        R"(interface component Clerk { void set(int s); int state(); } interface component Printer { void update(); }
        interface connector c { Clerk = (Clerk.set -> Printer.update -> Clerk.state -> Clerk); })";
    const auto subject = [](const std::string& update) {
        return "class Clerk { Printer view; void set(int s) { if (s < 0) throw new Error(); view.update(); } int "
               "state() { return 0; } } class Printer { Clerk c; void update() { " +
               update + " } }";
    };
    expectAll({
        {"two classes",
         conforms,
         clerks,
         "",
         twoClerks + "}",
         {{"Q", "case0.Idle"}},
         Patterns{{{"P.copy.WORK", {1}}, {"Q.copy.WORK", {0}}}}},
        {"two classes that must agree",
         violates,
         clerks,
         "",
         twoClerks + "require (P.copy.WORK == Q.copy.WORK); }",
         {{"Q", "case1.Idle"}},
         Patterns{}},
        {"with the option",
         conforms,
         "void copy() { printer.get(); printer.print(); printer.put(); }",
         "",
         optional,
         {},
         Patterns{{{"P.copy", {1}}}}},
        {"without it",
         conforms,
         "void copy() { printer.get(); printer.put(); }",
         "",
         optional,
         {},
         Patterns{{{"P.copy", {0}}}}},
        {"a decision is no run-time choice", partly, either, "", alternative, {}, Patterns{{}}},
        {"nor may it change between rounds", violates,
         "void copy() { printer.get(); printer.print(); printer.put(); printer.get(); printer.put(); }", "", optional},
        {"a run-time choice", conforms, either, "", choice},
        {"one branch of it", conforms, "void copy() { printer.get(); scanner.scan(); printer.put(); }", "", choice},
        {"branches that start alike", conforms, either, "",
         "P.copy = ((printer.get -> printer.print | printer.get -> scanner.scan) -> printer.put -> P.copy);"},
        {"an optional end",
         conforms,
         "void copy() { printer.print(); }",
         "",
         "P.copy = (printer.print -> [scanner.scan] -> P.copy);",
         {},
         Patterns{{{"P.copy", {0}}}}},
        {"a round without calls",
         conforms,
         "void copy() {}",
         "",
         "P.copy = ([printer.print] -> P.copy);",
         {},
         Patterns{{{"P.copy", {0}}}}},
        {"an inner loop", conforms, "void copy() { printer.get(); while (b) printer.print(); printer.put(); }", "",
         "P.copy = (printer.get -> W); W = (printer.print -> W | printer.put -> P.copy);"},
        {"an inner loop ends no round", violates, "void copy() { printer.get(); printer.print(); }", "",
         "P.copy = (printer.get -> W); W = (printer.print -> W | printer.put -> P.copy);"},
        {"a loop of another name", conforms, "void copy() { printer.get(); printer.put(); }", "",
         "P.copy = (LOOP); LOOP = (printer.get -> printer.put -> LOOP);"},
        {"a thread that finishes", conforms, "void copy() { printer.get(); printer.put(); }", "",
         "P.copy = (printer.get -> printer.put);"},
        {"and code that goes on", partly, "void copy() { while (b) { printer.get(); printer.put(); } }",
         "expected no more calls", "P.copy = (printer.get -> printer.put);"},
        {"a thread that never starts again", conforms,
         "void copy() { scanner.scan(); while (true) { printer.get(); printer.put(); } }", "", endless},
        {"and code that stops", partly, "void copy() { scanner.scan(); while (b) { printer.get(); printer.put(); } }",
         "", endless},
        {"a counter and recursion", partly, "void copy() { printer.print(); if (b) copy(); scanner.scan(); }", "",
         "P.copy = (printer.print -> S[1]); S[i:1..2] = (when (i < 2) printer.print -> S[i+1] | when (i > 1) "
         "scanner.scan -> S[i-1] | when (i == 1) scanner.scan -> P.copy);"},
        {"a start at the first call", conforms, subject("c.state();"), "", observer},
        {"and a callee that departs", violates, subject(""), "expected Clerk", observer},
        {"merged behaviours", partly,
         "void copy() { printer.get(); printer.put(); }\n void fax() { printer.get(); } /*!*/", "",
         "interface component cPrinter { void get(); void put(); } interface component cClerk { void copy(); void "
         "fax(); } interface connector c (cClerk P, cPrinter printer) {"
         "P.copy = (printer.get -> printer.put -> P.copy); P.fax = (printer.get -> printer.put -> P.fax); }"},
        {"a library's class",
         conforms,
         "Lock mutex = new ReentrantLock(); void copy() { mutex.lock(); try { n++; } finally { mutex.unlock(); } }",
         "Lock.lock is not modelled",
         "interface component cMutex { void lock(); void unlock(); } interface component cClerk { void copy(); } "
         "interface connector c (cClerk P, cMutex mutex) {"
         "P.copy = (mutex.lock -> mutex.unlock -> P.copy); }",
         {{"cMutex", "java.util.concurrent.locks.ReentrantLock"}}},
        manyDesigns(),
    });
}

TEST_F(Designs, MethodsThatMustBeThere) {
    const auto model = [](const std::string& methods, const std::string& steps = "printer.print") {
        return "interface component cPrinter { void print(); " + methods +
               " } interface component cClerk { void copy(); } "
               "interface connector c (cClerk P, cPrinter printer) { P.copy = (" +
               steps + " -> P.copy); }";
    };
    const auto code = [](const std::string& methods, const std::string& header = "",
                         const std::string& calls = "printer.print();") {
        return "class Clerk { Printer printer; void copy() { " + calls + " } }\n class Printer " + header +
               " { void print() {} " + methods + " }";
    };
    const std::string rich =
        "java.util.Map<String, List<? extends Number>> f(int[] a, String... b); <T> T g(T x); Thing h(Box<Thing> b);";
    expectAll({
        {"missing", violates, code("/*!*/"), "has no method void reset()", model("void reset();")},
        {"another parameter", violates, code("\n void reset(long x) {} /*!*/"), "but has void reset(long)",
         model("void reset(int x);")},
        {"another result", violates, code("int reset() { return 0; }"), "", model("void reset();")},
        {"another type argument", violates, code("void f(List<Integer> x) {}"), "", model("void f(List<String> x);")},
        {"a missing overload", violates, code(""), "print(int)", model("void print(int copies);")},
        {"rich types", conforms,
         code("Map<String, List<? extends Number>> f(int a[], String[] b) { return null; } <U> U g(U x) { return x; } "
              "Thing h(Box<Thing> b) { return null; }"),
         "", model(rich)},
        {"inherited from a generic class", conforms,
         code("", "extends Base<String>") + " class Base<T> { void f(T x) {} }", "", model("void f(String x);")},
        {"inherited with another argument", violates,
         code("", "extends Base<Integer>") + " class Base<T> { void f(T x) {} }", "", model("void f(String x);")},
        {"perhaps inherited from a missing class", partly, code("", "extends Unknown"), "--classpath",
         model("void reset();")},
        {"an absent option",
         conforms,
         code(""),
         "",
         model("[void extra();]"),
         {},
         Patterns{{{"cPrinter_9.extra", {0}}}}},
        {"a present option", conforms, code("void extra() {}"), "", model("[void extra();]"), {}, Patterns{{}}},
        {"one alternative", conforms, code("void b() {}"), "", model("{ void a();, void b(); }")},
        {"no alternative", violates, code(""), "has no method", model("{ void a();, void b(); }")},
        {"a call of an absent option", violates, code("", "", "printer.extra();"), "has no method void extra()",
         model("[void extra();]", "{printer.print, printer.extra}")},
        {"a constructor", conforms, code("Printer(int x) {}", "", "new Printer(1).print();"), "",
         model("void Printer(int x);", "printer.Printer -> printer.print")},
        {"no class", violates, "class Clerk { void copy() {} } /* class Printer */", "--bind", model("")},
    });
}

} // namespace
} // namespace partialmodel::testing
