// Java programs that are checked without a model.
#include "cases.hpp"

#include <partialmodel/java_threads.hpp>

#include <nlohmann/json.hpp>

#include <set>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;

class JavaThreads : public WithJdk {
protected:
    std::set<std::string> classesIn(const std::string& sample) const {
        std::set<std::string> names;
        for (const auto& file : std::filesystem::directory_iterator(samples / sample)) {
            names.insert(file.path().stem());
        }
        return names;
    }

    Result resultOf(const std::string& sample, const ThreadOptions& options = {}) const {
        return checkThreads({.paths = {samples / sample}}, options).results.results.at(0);
    }

    const std::filesystem::path samples = sourceDir() / "tests/conform/java";
    const ScratchDir folder;
};

TEST_F(JavaThreads, FindsTheDeadlocksThatAJvmRunsInto) {
    const std::set<std::string> programs = classesIn("stuck");
    std::set<std::string> found;
    for (const JavaDeadlock& deadlock : checkThreads({.paths = {samples / "stuck"}}).deadlocks) {
        EXPECT_TRUE(deadlock.guesses.empty()) << deadlock.program;
        found.insert(deadlock.program);
    }
    EXPECT_EQ(found, programs);

    std::vector<std::string> compile{jdkTool("javac"), "-J-XX:TieredStopAtLevel=1", "-d", ".",
                                     samples / "Confirm.java"};
    std::vector<std::string> run{jdkTool("java"), "-XX:TieredStopAtLevel=1", "-cp", ".", "Confirm"};
    std::string expected;
    for (const std::string& program : programs) {
        compile.push_back(samples / "stuck" / (program + ".java"));
        run.push_back(program);
        expected += program + '\n';
    }
    for (const char* file : {"cab/Cab", "transfer/Bank", "notify-one/Slot", "nested/Store"}) {
        compile.push_back(samples / (std::string(file) + ".java"));
        run.push_back(std::filesystem::path(file).filename());
        expected += run.back() + '\n';
    }
    ASSERT_EQ(runProgram(compile, folder.path()).exitCode, 0);
    EXPECT_EQ(runProgram(run, folder.path()).out, expected);
}

TEST_F(JavaThreads, ProvesProgramsFree) {
    const ThreadReport report = checkThreads({.paths = {samples / "free", samples / "gated", samples / "notify-all"}});
    EXPECT_EQ(report.programs.size(), classesIn("free").size() + 2);
    EXPECT_EQ(report.results.results.at(0).verdict, Verdict::True) << report.results.results.at(0).reason;
}

TEST_F(JavaThreads, SaysWhereItProvesNothing) {
    const ThreadReport report = checkThreads({.paths = {samples / "unproved"}});
    std::set<std::string> doubted;
    for (const CodeRemark& gap : report.gaps) {
        doubted.insert(std::filesystem::path(gap.position.file).stem());
    }
    for (const JavaDeadlock& deadlock : report.deadlocks) {
        doubted.insert(deadlock.program);
    }
    EXPECT_EQ(doubted, classesIn("unproved"));
    EXPECT_EQ(report.results.results.at(0).verdict, Verdict::Unknown);
    EXPECT_EQ(resultOf("unproved/Argument.java", {.arguments = {{"one"}}}).verdict, Verdict::False);
}

TEST_F(JavaThreads, CallsALibrary) {
    EXPECT_EQ(resultOf("library-stuck").verdict, Verdict::False);
    EXPECT_EQ(resultOf("library-free").verdict, Verdict::True);
    for (const std::string& name : classesIn("library-unproved")) {
        EXPECT_EQ(resultOf("library-unproved/" + name + ".java").verdict, Verdict::Unknown) << name;
    }
}

TEST_F(JavaThreads, MakesDecisionsOfFlags) {
    const Result flags = resultOf("flags", {.flags = {"Service.AUDIT", "Service.EVICT", "Service.VERBOSE"}});
    EXPECT_EQ(flags.verdict, Verdict::Maybe);
    EXPECT_EQ(flags.explanation->holdsIn, "6");
    EXPECT_EQ(flags.counterexample->design.at("Service.AUDIT"), 1);
    EXPECT_EQ(flags.counterexample->design.at("Service.EVICT"), 1);

    folder.write("App.java", R"(class App { enum Mode { QUICK, SLOW, SAFE } static Mode MODE = Mode.SAFE;
        public static void main(String[] a) throws Exception { if (MODE == Mode.SLOW) Thread.currentThread().join(); } })");
    const Output output = runPmSat({"check", "--code", ".", "--decide", "App.MODE"}, folder.path());
    EXPECT_EQ(output.exitCode, 3);
    EXPECT_THAT(output.out, HasSubstr("2 of 3 designs"));
    EXPECT_THAT(output.out, HasSubstr("App.MODE = 2 (SLOW)"));
}

TEST_F(JavaThreads, ShowsStacksAsTextJsonAndSarif) {
    const std::string sarif = folder.path() / "out.sarif";
    const Output text = runPmSat({"check", "--code", "transfer", "--sarif", sarif}, samples);
    EXPECT_EQ(text.exitCode, 1);
    EXPECT_THAT(text.out, HasSubstr("\"Thread-0\" waits for the monitor of b"));
    EXPECT_THAT(text.out, HasSubstr("at Bank.transfer (transfer/Bank.java:5)"));
    EXPECT_THAT(text.out, HasSubstr("holds the monitor of a"));

    const nlohmann::json log = nlohmann::json::parse(readFile(sarif))["runs"][0];
    EXPECT_EQ(log["results"][0]["stacks"].size(), 2U);
    EXPECT_EQ(log["results"][0]["locations"][0]["physicalLocation"]["region"]["endLine"], 5);
    EXPECT_TRUE(log["results"][0].contains("partialFingerprints"));
    EXPECT_TRUE(log["tool"]["driver"]["rules"][0].contains("help"));

    const nlohmann::json json = nlohmann::json::parse(runPmSat({"check", "--code", "cab", "--json"}, samples).out);
    EXPECT_EQ(json["deadlocks"][0]["threads"][0]["holds"][0]["lock"], "the lock taxi.lock");
}

TEST_F(JavaThreads, RefusesCodeThatDoesNotCompile) {
    folder.write("App.java", "class App {\n\tpublic static void main(String[] a) { int x = \"\"; }\n}");
    const Output output = runPmSat({"check", "--code", "App.java"}, folder.path());
    EXPECT_EQ(output.exitCode, 2);
    EXPECT_THAT(output.err, HasSubstr("App.java:2:48: error: incompatible types"));
}

TEST_F(JavaThreads, WritesOverNoSource) {
    const std::string source = readFile(samples / "transfer/Bank.java");
    const std::string file = folder.write("src/Bank.java", source);
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"extract", "--code", "src", "-o", file},
             {"check", "--code", "src", "--sarif", file},
             {"conform", samples / "worker.arch", "--code", "src", "--sarif", file}}) {
        EXPECT_EQ(runPmSat(command, folder.path()).exitCode, 2) << command[0];
        EXPECT_EQ(readFile(file), source);
    }
}

TEST_F(JavaThreads, ExtractsModelsThatHaveTheProgramsVerdicts) {
    for (const auto& [sample, verdict] : std::map<std::string, Verdict>{{"notify-one", Verdict::False},
                                                                        {"nested", Verdict::False},
                                                                        {"trylock", Verdict::True},
                                                                        {"free/Buffer.java", Verdict::True},
                                                                        {"free/Pipeline.java", Verdict::True}}) {
        const Extraction extracted = extract({.paths = {samples / sample}});
        SCOPED_TRACE(extracted.text);
        EXPECT_THAT(extracted.diagnostics, ::testing::IsEmpty());
        EXPECT_EQ(check(restrictToCode(extracted.conformance), {.properties = {"deadlock"}}).results.at(0).verdict,
                  verdict);
    }
}

TEST_F(JavaThreads, ConformsToAnEditedModel) {
    const auto against = [&](const std::string& locks, const std::string& second) {
        return conform(Model::parse({{"bank.arch",
                                      "interface component cMonitor { void lock(); void unlock(); }"
                                      "interface connector cBank (cMonitor a, cMonitor b) { program \"Bank\";" +
                                          locks + "Thread_0 = (a.lock -> b.lock -> b.unlock -> a.unlock -> Thread_0);" +
                                          second + "}"}}),
                       {.paths = {samples / "transfer"}});
    };
    const std::string inOrder = "a.lock -> b.lock -> b.unlock -> a.unlock";
    const std::string either =
        "Thread_1 = (@Label(\"order\") {" + inOrder + ", b.lock -> a.lock -> a.unlock -> b.unlock} -> Thread_1);";
    EXPECT_EQ(against("lock a, b;", either).implements, (std::vector<DesignPattern>{{{"order", {2}}}}));

    const Conformance departing = against("lock a, b;", "Thread_1 = (" + inOrder + " -> Thread_1);");
    EXPECT_EQ(departing.status, violates);
    EXPECT_EQ(departing.problems.at(0).message, "thread Thread_1 calls b.lock; expected a.lock");
    EXPECT_EQ(departing.problems.at(0).position.line, 5U);
    EXPECT_THAT(against("lock a, b;", "").problems.at(0).message, HasSubstr("the model has no such thread"));

    const Result unlocked = check(restrictToCode(against("", either)), {.properties = {"deadlock"}}).results.at(0);
    EXPECT_EQ(unlocked.verdict, Verdict::Unknown);
    EXPECT_THAT(unlocked.reason, HasSubstr("the program can deadlock"));
}

TEST_F(JavaThreads, FollowsTheResultOfAnAttempt) {
    const std::string model =
        "interface component cPrinter { boolean tryGet(); void put(); } interface component cClerk { void copy(); }"
        "interface connector c (cClerk P, cPrinter printer) {"
        "P.copy = (printer.tryGet:true -> printer.put -> P.copy | printer.tryGet:false -> P.copy); }";
    const auto clerk = [](const std::string& body) {
        return "class Printer { boolean tryGet() { return true; } void put() {} } class Clerk { Printer printer; void "
               "copy() {" +
               body + "} }";
    };
    expectAll(
        {{"tested", conforms, clerk("if (!printer.tryGet()) return; printer.put();"), "", model},
         {"the wrong way round", violates, clerk("if (printer.tryGet()) return; printer.put();"), "expected", model},
         {"kept in a variable", partly, clerk("boolean got = printer.tryGet(); if (!got) printer.put();"),
          "goes by the result", model}});
}

} // namespace
} // namespace partialmodel::testing
