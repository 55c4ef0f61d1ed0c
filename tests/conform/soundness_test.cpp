// What must never pass for `conforms`, or for a proof.

#include "cases.hpp"

#include <partialmodel/check.hpp>

#include <fmt/core.h>

#include <fstream>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;

class Soundness : public WithJdk {
protected:
    const std::filesystem::path samples = sourceDir() / "tests/conform/java";
    const ScratchDir folder;
    const std::string program = binaryDir() / "bin/pm-sat";
    const std::string worker = samples / "worker.arch";
};

std::string clerkWho(const std::string& does, const std::string& members = "") {
    return fmt::format("void copy() throws Exception {{ printer.get(); printer.print(); printer.put();\n{} }}\n{}",
                       does, members);
}

TEST_F(Soundness, NamesWhatAThreadCanBlockOn) {
    expectAll({
        {"lock", conforms, clerkWho("l.lock(); /*!*/", "ReentrantLock l;"), "ReentrantLock.lock is not modelled"},
        {"lock by its interface", conforms, clerkWho("l.writeLock().lock(); /*!*/", "ReadWriteLock l;"), "Lock.lock"},
        {"queue", conforms, clerkWho("q.take(); /*!*/", "LinkedBlockingQueue<String> q;"), "take is not modelled"},
        {"join", conforms, clerkWho("t.join(); /*!*/", "Thread t;"), "Thread.join"},
        {"future", conforms, clerkWho("f.get(); /*!*/", "FutureTask<String> f;"), "FutureTask.get"},
        {"wait in a helper", conforms, clerkWho("rest();", "void rest() throws Exception { wait(); /*!*/ }"), "wait"},
        {"missing library's lock", conforms, clerkWho("m.acquire(); /*!*/", "org.x.Mutex m;"), "acquire"},
        {"calls that return", conforms, clerkWho("q.poll(); l.tryLock();", "BlockingQueue<String> q; Lock l;")},
        {"the protocol's own lock", conforms,
         clerkWho("") + "} class Printer { Semaphore s; void get() { take(); } void put() { s.release(); }"
                        "void take() { s.acquireUninterruptibly(); } void print() {} "},
        {"another object's lock inside the protocol", conforms,
         clerkWho("") + "} class Log { synchronized void add() {} /*!*/ }\n"
                        "class Printer { Log log; void get() { log.add(); } void put() {} void print() {} ",
         "synchronized"},
    });
}

TEST_F(Soundness, NamesALockThatAThreadTakesBeforeItsEntry) {
    expectAll({{"in the lambda", conforms,
                clerkWho("", "void start() { new Thread(() -> { synchronized (this) {} }).start(); } /*!*/"),
                "synchronized"}});
}

TEST_F(Soundness, ProvesNothingThatALockOutsideTheModelCouldBreak) {
    const Model model =
        Model::load({samples / "cab.arch"},
                    {.formulas = {"[]<>taxi.dispatcher.free", "[]!(taxi.dispatcher.free && dispatcher.taxi.where)"}});
    const Results results = check(restrictToCode(conform(model, {.paths = {samples / "cab"}})),
                                  {.properties = {"deadlock", "progress", "ltl1", "ltl2"}});
    for (std::size_t index = 0; index < 3; ++index) {
        EXPECT_EQ(results.results.at(index).verdict, Verdict::Unknown);
        EXPECT_FALSE(results.results.at(index).proved);
        EXPECT_THAT(results.results.at(index).reason, HasSubstr("Cab.java:6"));
    }
    EXPECT_EQ(results.results.at(3).verdict, Verdict::True);
}

TEST_F(Soundness, TakesEveryOverloadThatAMissingTypeCouldSelect) {
    const auto choosing = [](const std::string& call, const std::string& first, const std::string& second) {
        return clerkWho(call + ";",
                        fmt::format("org.y.B b; List<org.y.B> bs; Own own; class Own implements org.y.B {{}}"
                                    "void f({}) {{}} void f({}) {{ printer.put(); }}",
                                    first, second));
    };
    expectAll({
        {"generic", partly, choosing("f(bs)", "List<org.x.A> a", "Collection<org.y.B> b")},
        {"wildcard", partly, choosing("f(bs)", "List<? extends org.x.A> a", "Collection<? extends org.y.B> b")},
        {"array", partly, choosing("f(new org.y.B[0])", "org.x.A[] a", "org.y.B[] b")},
        {"varargs", partly, choosing("f(b, b)", "org.x.A... a", "org.y.B... b")},
        {"missing interface", partly, choosing("f(own)", "org.x.A a", "org.y.B b")},
        {"missing parameter", partly, choosing("f(new Clerk())", "org.x.A a", "Object b")},
        {"missing parameter of a constructor", partly,
         clerkWho("new Part(this);", "class Part { Part(org.x.A a) {} Part(Object o) { printer.put(); } }")},
        {"missing parameter in a subclass", partly,
         clerkWho(
             "new Sub().f(this);",
             "class Base { void f(Object o) { printer.put(); } } class Sub extends Base { void f(org.x.A a) {} }")},
        {"anonymous class", violates, clerkWho("new org.x.Missing() { { printer.put(); } };")},
        {"anonymous class's field", violates, clerkWho("new org.x.Missing(1) { boolean x = printer.put(1); };")},
    });
}

TEST_F(Soundness, RefusesLibrariesThatItCannotRead) {
    const std::filesystem::path library = samples / "conform/library/org";
    ASSERT_EQ(
        runProgram({"javac", "-J-XX:TieredStopAtLevel=1", "-d", "lib", library / "x/A.java", library / "y/B.java"},
                   folder.path())
            .exitCode,
        0);
    const auto run = [&](const std::string& classPath) {
        return runPmSat({"conform", worker, "--code", samples / "conform/generic", "--classpath", classPath},
                        folder.path());
    };
    EXPECT_EQ(run("lib").exitCode, 1);

    std::fstream(folder.path() / "lib/org/y/B.class").seekp(7).put(120);
    const Output newer = run("lib");
    EXPECT_EQ(newer.exitCode, 2);
    EXPECT_THAT(newer.err, HasSubstr("wrong version"));

    folder.write("broken.jar", "PK not a jar");
    const Output corrupt = run("broken.jar");
    EXPECT_EQ(corrupt.exitCode, 2);
    EXPECT_THAT(corrupt.err, HasSubstr("broken.jar, on the class path, cannot be read"));
}

TEST_F(Soundness, FollowsTheSyntaxOfNewerJava) {
    if (jdkVersion() < 25) {
        GTEST_SKIP() << "this needs JDK 25";
    }
    const auto status = [&](const std::string& sample) {
        return conform(Model::load({worker}), {.paths = {samples / "conform" / sample}}).status;
    };
    EXPECT_EQ(status("record-pattern"), partly);
    EXPECT_EQ(status("case-null"), conforms);
    EXPECT_EQ(status("compact"), conforms);
}

TEST_F(Soundness, RunsTheHelperInAnUnusualEnvironment) {
    folder.write("src/W.java", "class Lock { void get() {} void put() {} }"
                               "class W { Lock lock; void run() { lock.get(); lock.put(); } }");
    const auto run = [&](const std::string& setUp) {
        return runProgram({"bash", "-c", setUp + "; exec \"$@\"", "-", program, "conform", worker, "--code", "src"},
                          folder.path());
    };
    // A sanitizer reserves terabytes.
    const bool canLimit = runProgram({"bash", "-c", "ulimit -v 2000000; \"$0\" --help", program}).exitCode == 0;
    const Output unusual = run(std::string("export JAVA_TOOL_OPTIONS='-XX:+UseG1GC -Xms600g'; trap '' CHLD") +
                               (canLimit ? "; ulimit -v 2000000" : ""));
    EXPECT_EQ(unusual.exitCode, 0) << unusual.err;

    std::filesystem::permissions(folder.write("jdk/bin/java", "#!/bin/sh\necho '{}'; exit 1"),
                                 std::filesystem::perms::owner_all);
    const Output failed = run("export JAVA_HOME=jdk; trap '' CHLD");
    EXPECT_EQ(failed.exitCode, 2);
    EXPECT_THAT(failed.err, HasSubstr("the Java helper failed"));
}

} // namespace
} // namespace partialmodel::testing
