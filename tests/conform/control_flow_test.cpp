#include "cases.hpp"

namespace partialmodel::testing {
namespace {

using ControlFlow = WithJdk;

TEST_F(ControlFlow, BranchesLoopsAndJumps) {
    expectAll({
        {"straight", conforms, "void copy() { printer.get(); printer.print(); printer.put(); }"},
        {"wrong order", violates, "void copy() { printer.get();\n printer.put(); /*!*/\n printer.print(); }",
         "calls printer.put, after printer.get; expected printer.print"},
        {"empty", violates, "void copy() {} /*!*/", "makes a whole round"},
        {"unfinished", violates, "void copy() { printer.get(); printer.print();\n } /*!*/", "expected printer.put"},
        {"two rounds", conforms,
         "void copy() { one(); one(); } void one() { printer.get(); printer.print(); printer.put(); }"},
        {"a governed call that the thread lacks", violates,
         "void copy() { printer.get();\n scanner.get(); /*!*/\n printer.print(); printer.put(); }", "scanner.get"},
        {"a call that nothing mentions", conforms,
         "void copy() { printer.get(); scanner.scan(); printer.print(); printer.put(); }"},
        {"both branches", conforms,
         "void copy() { printer.get(); if (b) printer.print(); else printer.print(1); printer.put(); }"},
        {"one branch", partly, "void copy() { printer.get(); if (b) printer.print();\n printer.put(); /*!*/ }"},
        {"constant conditions", conforms, R"(static final boolean DEBUG = false;
            void copy() { printer.get(); if (DEBUG) printer.get(); if (!DEBUG) printer.print(); printer.put(); })"},
        {"comparisons of constants", conforms, R"(static final int LEVEL = 1;
            void copy() { printer.get(); if (LEVEL > 2) printer.get(); if (LEVEL == 1) printer.print(); printer.put(); })"},
        {"return before the round", conforms,
         "void copy() { if (b) return; printer.get(); printer.print(); printer.put(); }"},
        {"returns with the lock", partly, R"(void copy() { printer.get();
            if (b) return; /*!*/
            printer.print();
            if (n > 0) return; /*!*/
            printer.put(); })",
         "returns in the middle of a round, after printer.get; expected printer.print"},
        {"loops of rounds", conforms, R"(void copy() { while (b) one(); for (int i = 0; i < n; i++) one();
            do one(); while (b); for (String s : List.of("a")) one(); for (int i : new int[2]) one(); }
            void one() { printer.get(); printer.print(); printer.put(); })"},
        {"for ever", conforms,
         "void copy() { printer.get(); for (;;) { printer.print(); printer.put(); printer.get(); } }"},
        {"for ever, or a slip", partly,
         "void copy() { while (true) { printer.get(); if (b) continue; printer.print(); printer.put(); } }"},
        {"for ever, and always a slip", violates,
         "void copy() { printer.get(); while (true) { printer.print(); printer.put(); } }"},
        {"for ever without a round", violates, "void copy() { printer.get(); while (true) {} }"},
        {"an idle loop is no way out", violates,
         "void copy() { printer.get(); printer.print(); printer.put(); while (b) n++; printer.get(); }"},
        {"loop within a round", partly, "void copy() { printer.get(); while (b) printer.print(); printer.put(); }"},
        {"do runs once", conforms,
         "void copy() { printer.get(); do { printer.print(); } while (false); printer.put(); }"},
        {"update after the body", conforms,
         "void copy() { for (; b; printer.put()) { printer.get(); printer.print(); if (n > 0) continue; n++; } }"},
        {"update is not before the body", violates,
         "void copy() { for (; b; printer.get()) { printer.print(); printer.put(); } }"},
        {"break with the lock", partly,
         "void copy() { while (b) { printer.get(); if (n > 0) break; printer.print(); printer.put(); } }"},
        {"inner break", conforms,
         "void copy() { while (b) { printer.get(); for (;;) { if (n > 0) break; } printer.print(); printer.put(); } }"},
        {"labelled break", partly,
         "void copy() { out: while (b) { printer.get(); while (b) { break out; } printer.print(); printer.put(); } }"},
        {"labelled continue", conforms,
         "void copy() { out: while (b) { printer.get(); printer.print(); for (;;) { printer.put(); continue out; } } "
         "}"},
        {"labelled block", conforms,
         "void copy() { printer.get(); skip: { if (b) break skip; n++; } printer.print(); printer.put(); }"},
        {"switch", conforms, R"(void copy() { printer.get();
            switch (n) { case 1: case 2: printer.print(); break; case 3: n++; default: printer.print(); } printer.put(); })"},
        {"fall through", partly, R"(void copy() { printer.get();
            switch (n) { case 1: printer.print();
            default: printer.print(); /*!*/
            } printer.put(); })"},
        {"no default", partly,
         "void copy() { printer.get(); switch (n) { case 1 -> printer.print(); } printer.put(); }"},
        {"whole enum", conforms, R"(enum Mode { A, B, C } Mode mode; void copy() { printer.get();
            switch (mode) { case A, B -> printer.print(); case C -> { printer.print(); } } printer.put(); })"},
        {"switch expression", conforms, R"(void copy() { printer.get();
            b = switch (n) { case 1 -> printer.print(1); default -> { if (b) yield printer.print(2); yield printer.print(3); } };
            printer.put(); })"},
        {"yield too early", partly, R"(void copy() { printer.get();
            b = switch (n) { default -> { if (b) yield true; yield printer.print(3); } }; printer.put(); })"},
        {"and", conforms,
         "void copy() { if (b && printer.get(1)) { printer.print(); printer.put(); } else if (false) {} }", "",
         "P.copy = (printer.get -> (printer.print -> printer.put | null) -> P.copy);"},
        {"and may skip", partly, "void copy() { printer.get(); boolean c = b && printer.print(1); printer.put(); }"},
        {"or may skip", partly, "void copy() { printer.get(); if (b || printer.print(1)) n++; printer.put(); }"},
        {"or leads to its branch", conforms,
         "void copy() { printer.get(); if (!(b || (printer.print(1) && false))) printer.put(); else { printer.print(); "
         "printer.put(); } }"},
        {"plain and does not skip", conforms,
         "void copy() { printer.get(); boolean c = b & printer.print(1); printer.put(); }"},
        {"conditional", conforms,
         "void copy() { printer.get(); b = b ? printer.print(1) : printer.print(2); printer.put(); }"},
        {"conditional with a gap", partly,
         "void copy() { printer.get(); b = b ? printer.print(1) : true; printer.put(); }"},
        {"assertions may be off", partly, "void copy() { printer.get(); assert printer.print(1); printer.put(); }"},
        {"arguments first, from the left", conforms,
         "void copy() { printer.print(printer.get(1)); use(printer.put(1), printer.get(1), printer.print(1), "
         "printer.put(1)); } void use(Object... all) {}"},
        {"arguments in the wrong order", violates,
         "void copy() { use(printer.print(1), printer.get(1)); printer.put(); } void use(Object... all) {}"},
        {"receiver before arguments", conforms,
         "void copy() { taken().put(printer.print(1) ? 1 : 0); } Printer taken() { printer.get(); return printer; }"},
        {"arrays", conforms,
         "void copy() { boolean[] a = {printer.get(1)}; a[printer.print(1) ? 0 : 0] = printer.put(1); }"},
        {"extra get in a helper", violates,
         "void copy() { printer.get(); log(); printer.print(); printer.put(); }\n void log() { deeper(); } void "
         "deeper() { printer.get(); } /*!*/"},
        {"recursion by rounds", conforms,
         "void copy() { if (b) return; printer.get(); printer.print(); printer.put(); copy(); }"},
        {"endless recursion", conforms, "void copy() { printer.get(); printer.print(); printer.put(); copy(); }"},
        {"recursion with the lock", partly,
         "void copy() { printer.get(); if (b) copy(); printer.print(); printer.put(); }"},
        {"mutual recursion", conforms, R"(void copy() { printer.get(); even(); printer.put(); }
            void even() { if (b) printer.print(); else odd(); } void odd() { even(); })"},
        {"synchronized block", conforms,
         "void copy() {\n synchronized (this) { /*!*/\n printer.get(); printer.print(); printer.put(); } }",
         "synchronized is not modelled"},
        {"synchronized method", conforms,
         "synchronized void copy() { printer.get(); printer.print(); printer.put(); } /*!*/", "synchronized"},
        {"synchronized off the paths", conforms,
         "void copy() { printer.get(); printer.print(); printer.put(); } synchronized void other() {}"},
    });
}

TEST_F(ControlFlow, Exceptions) {
    const std::string waiting = R"( class Printer { boolean busy; void print() {}
        synchronized void get() throws InterruptedException { while (busy) wait(); busy = true; }
        synchronized void put() { busy = false; notifyAll(); } })";
    const std::string lease = R"( class Lease implements AutoCloseable { final Printer held;
        Lease(Printer p) { held = p; p.get(); } public void close() throws Exception { held.put(); } })";
    const std::string anyPrints = "P.copy = (printer.get -> (printer.print | null) -> printer.put -> P.copy);";
    expectAll({
        {"throw with the lock", partly,
         "void copy() { printer.get();\n if (b) throw new IllegalStateException(); /*!*/\n printer.print(); "
         "printer.put(); }",
         "by this exception"},
        {"throw in a helper", partly,
         "void copy() { printer.get(); check(); printer.print(); printer.put(); }\n void check() { if (b) throw new "
         "Error(); }",
         "exception"},
        {"finally", conforms,
         "void copy() { printer.get(); try { printer.print(); if (b) return; if (n > 0) throw new Error(); } finally { "
         "printer.put(); } }"},
        {"finally on break and continue", conforms,
         "void copy() { while (b) { printer.get(); try { printer.print(); if (b) break; if (n > 0) continue; } finally "
         "{ printer.put(); } } }"},
        {"finally from the inside out", conforms,
         "void copy() { printer.get(); try { try { return; } finally { printer.print(); } } finally { printer.put(); } "
         "}"},
        {"the result comes before finally", conforms,
         "void copy() { printer.get(); f(); } boolean f() { try { return printer.print(1); } finally { printer.put(); "
         "} }"},
        {"finally twice", violates,
         "void copy() { printer.get(); try { printer.print(); printer.put(); } finally { printer.put(); } }"},
        {"finally swallows", conforms,
         "void copy() { printer.get(); f(); printer.print(); printer.put(); } void f() { try { throw new Error(); } "
         "finally { return; } }"},
        {"declared by a library", partly,
         "void copy() throws Exception { printer.get();\n Thread.sleep(1); /*!*/\n printer.print(); printer.put(); }",
         "exception from this call"},
        {"declared by the project", partly,
         "void copy() throws IOException { printer.get(); save(); printer.print(); printer.put(); } void save() throws "
         "IOException {}"},
        {"declared as a type variable", partly,
         "void copy() throws IOException { printer.get(); Optional.empty().orElseThrow(() -> new IOException()); "
         "printer.print(); printer.put(); }"},
        {"caught", conforms,
         "void copy() { printer.get(); try { Thread.sleep(1); } catch (InterruptedException e) { n++; } "
         "printer.print(); printer.put(); }"},
        {"undeclared ones are no paths", conforms,
         R"(void copy() { printer.get(); n = Integer.parseInt("x") / n; printer.print(); printer.put(); })"},
        {"unless a clause expects them", partly, R"(void copy() { printer.get();
            try { n = Integer.parseInt("x"); } catch (NumberFormatException e) { return; } /*!*/
            printer.print(); printer.put(); })"},
        {"the clause that matches", conforms, R"(void copy() { printer.get();
            try { throw new FileNotFoundException(); } catch (EOFException | ArithmeticException e) { printer.get(); }
            catch (IOException e) { printer.print(); } catch (Exception e) { printer.get(); } printer.put(); })"},
        {"a clause that may match", partly, R"(void copy() { printer.get();
            try { save(); } catch (EOFException e) { return; } catch (IOException e) {} printer.print(); printer.put(); }
            void save() throws IOException {})"},
        {"no clause matches", partly,
         "void copy() { printer.get(); try { if (b) throw new Error(); } catch (Exception e) {} printer.print(); "
         "printer.put(); }"},
        {"release and rethrow", conforms,
         "void copy() throws Exception { printer.get(); try { Thread.sleep(1); printer.print(); } catch (Exception e) "
         "{ printer.put(); throw e; } printer.put(); }",
         "", anyPrints},
        {"an exception keeps its type through finally and rethrow", conforms, R"(void copy() {
            try { try { if (b) throw new IllegalStateException(); printer.get(); throw new IOException(); }
                  catch (Exception e) { throw e; } finally { n++; } }
            catch (IllegalStateException e) {} catch (IOException e) { printer.print(); printer.put(); } })"},
        {"a get that throws has no effect", conforms,
         "class Clerk { Printer printer; void copy() throws Exception { printer.get(); try { printer.print(); } "
         "finally { printer.put(); } } }" +
             waiting},
        {"so it must not be undone", partly,
         "class Clerk { Printer printer; void copy() throws Exception { try { printer.get(); printer.print(); } "
         "finally {\n printer.put(); /*!*/\n } } }" +
             waiting,
         "as its first call"},
        {"retry", conforms,
         "class Clerk { Printer printer; void copy() { while (true) { try { printer.get(); break; } catch "
         "(InterruptedException e) {} } printer.print(); printer.put(); } }" +
             waiting},
        {"an extra get that waits", violates,
         "class Clerk { Printer printer; void copy() { try { printer.get(); } catch (Exception e) { return; } "
         "printer.print(); printer.put(); printer.put(); } }" +
             waiting},
        {"resource", conforms,
         "class Clerk { Printer printer; boolean b; void copy() throws Exception { try (Lease l = new Lease(printer)) "
         "{ printer.print(); if (b) return; Thread.sleep(1); } } }" +
             lease},
        {"resource from a variable", conforms,
         "class Clerk { Printer printer; void copy() throws Exception { AutoCloseable l = new Lease(printer); try (l) "
         "{ printer.print(); } } }" +
             lease},
        {"resource never closed", violates,
         "class Clerk { Printer printer; void copy() { Lease l = new Lease(printer); printer.print(); } }" + lease},
        {"resource closed twice", violates,
         "class Clerk { Printer printer; void copy() throws Exception { try (Lease l = new Lease(printer)) { "
         "printer.print(); l.close(); } } }" +
             lease},
        {"resources close in reverse, before catch", conforms,
         R"(interface Quiet extends AutoCloseable { void close(); }
            void copy() { printer.get(); try (Quiet a = printer::put; Quiet c = () -> printer.print()) { throw new Error(); }
            catch (Error e) { printer.get(); printer.print(); printer.put(); } })"},
        {"a library's close may throw", partly,
         "void copy() throws Exception { printer.get(); try (Reader r = Reader.nullReader()) { printer.print(); } "
         "printer.put(); }"},
        {"a throw out of a lambda", partly,
         "void copy() { printer.get(); List.of(1).forEach(x -> { if (x > 0) throw new IllegalStateException(); }); "
         "printer.print(); printer.put(); }"},
        {"a missing library throws what is caught", partly, R"(void copy() { printer.get();
            try { Lib.send(); printer.print(); } catch (LibException e) { return; } /*!*/
            printer.put(); })"},
        {"a missing exception", conforms, R"(void copy() { printer.get(); try { if (b) throw new LibException(); }
            catch (LibException e) {} printer.print(); printer.put(); })"},
    });
}

} // namespace
} // namespace partialmodel::testing
