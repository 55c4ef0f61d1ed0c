#include "cases.hpp"

#include <nlohmann/json.hpp>

#include <sys/stat.h>

#include <csignal>

namespace partialmodel::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

/// The model and the code of the copy shop, in which interfaces and fields are named that Java never declares.
class Command : public WithJdk {
protected:
    Command() {
        folder.write("src/Printer.java", "public class Printer implements uPrinter { public void get() {} public void "
                                         "put() {} public void print() {} }");
        folder.write("src/Scanner.java", "public class Scanner implements uScanner { public void get() {} public void "
                                         "put() {} public void scan() {} }");
        writeClerk("printer.get(); scanner.get();");
    }

    void writeClerk(const std::string& start) const {
        folder.write("src/Clerk.java",
                     "public class Clerk implements uClerk {\n public void copy() {\n" + start +
                         "\n scanner.scan(); printer.print(); tidy(); printer.put(); scanner.put(); } }");
    }

    Output run(const std::string& command, std::vector<std::string> flags = {}) const {
        flags.insert(flags.begin(), {command, model, "--code", "src"});
        return runPmSat(flags, folder.path());
    }

    /// Runs `conform` with a script in place of `java`.
    Output runWithJava(const std::string& script, const std::string& timeout = "60") const {
        chmod(folder.write("jdk/bin/java", "#!/bin/sh\n" + script).c_str(), S_IRWXU);
        return runProgram({"env", "JAVA_HOME=jdk", program, "conform", model, "--code", "src", "--timeout", timeout},
                          folder.path());
    }

    const ScratchDir folder;
    const std::string model = sourceDir() / "examples/copier.arch";
    const std::string program = binaryDir() / "bin/pm-sat";
};

TEST_F(Command, NamesTheDesignThatTheCodeImplements) {
    const Output output = run("conform", {"--json"});
    EXPECT_EQ(output.exitCode, 0) << output.err;
    const json result = json::parse(output.out);
    EXPECT_EQ(result["status"], "conforms");
    EXPECT_EQ(
        result["implements"],
        json::parse(R"([{"P.copy.GET": [1], "Q.copy.GET": [1], "cPrinter.utility": [0], "cScanner.utility": [0]}])"));
    EXPECT_EQ(result["problems"], json::array());
}

TEST_F(Command, ChecksOnlyThatDesign) {
    const Output output = run("check", {"--json", "--property", "deadlock"});
    EXPECT_EQ(output.exitCode, 0) << output.err;
    EXPECT_THAT(output.err, HasSubstr("the protocols are true"));
    const json result = json::parse(output.out);
    EXPECT_EQ(result["designs"], "1");
    EXPECT_EQ(result["results"][0]["verdict"], "True");
}

TEST_F(Command, RefusesToCheckCodeThatDoesNotConform) {
    writeClerk("scanner.get(); printer.get(); if (jammed) return;");
    const Output output = run("check");
    EXPECT_EQ(output.exitCode, 2);
    EXPECT_THAT(output.err, HasSubstr("conforms only partly"));
    EXPECT_THAT(output.err, HasSubstr("src/Clerk.java:3:"));
}

TEST_F(Command, ShowsADepartureAsTextAndAsSarif) {
    writeClerk("scanner.get(); printer.get(); printer.get();");
    const Output output = run("conform", {"--sarif", "out.sarif"});
    EXPECT_EQ(output.exitCode, 1);
    EXPECT_THAT(
        output.out,
        HasSubstr(
            "src/Clerk.java:3: thread P calls printer.get, after scanner.get -> printer.get; expected scanner.scan"));
    const json log = json::parse(readFile(folder.path() / "out.sarif"));
    EXPECT_EQ(log["version"], "2.1.0");
    const json& result = log["runs"][0]["results"][0];
    EXPECT_EQ(result["ruleId"], "departure");
    EXPECT_EQ(result["locations"][0]["physicalLocation"], json::parse(
                                                              R"({"artifactLocation": {"uri": "src/Clerk.java"}, 
                      "region": {"startLine": 3, "startColumn": 39, "endLine": 3, "endColumn": 45}})"));
    EXPECT_EQ(result["codeFlows"][0]["threadFlows"][0]["locations"].size(), 3U);
}

TEST_F(Command, NamesFilesThatAreLeftOut) {
    folder.write("src/Broken.java", "class Broken {\n void f( {\n}");
    folder.write("src/old/Scanner.java", "class Scanner {}");
    const Output output = run("conform");
    EXPECT_EQ(output.exitCode, 3);
    EXPECT_THAT(output.out, HasSubstr("src/Broken.java:2: this file does not parse"));
    EXPECT_THAT(output.out, HasSubstr("src/old/Scanner.java:1: duplicate class"));
}

TEST_F(Command, GivesNoStatusIfAComponentDoesNotParse) {
    writeClerk("printer.get(; }");
    const Output output = run("conform", {"--json"});
    EXPECT_EQ(output.exitCode, 2);
    EXPECT_EQ(json::parse(output.out)["errors"][0]["file"], "src/Clerk.java");
}

TEST_F(Command, ReadsFilesAsPeopleSaveThem) {
    folder.write("caf\u00e9 noir/Note.java",
                 "\xEF\xBB\xBF// caf\xE9\r\nclass Note {\r\n\tstatic void take(Printer p) { p.get(); }\r\n}\r\n");
    folder.write("src/module-info.java", "module shop { requires missing.library; }");
    folder.write("src/.history/Clerk.java", "class Clerk {");
    writeClerk("Note.take(printer); scanner.get();");
    const Output output = run("conform", {"--code", "caf\u00e9 noir", "--code", "./src/Clerk.java"});
    EXPECT_EQ(output.exitCode, 0) << output.out << output.err;
}

TEST_F(Command, UsesTheClassPathAndRunsNothingOnIt) {
    folder.write("lib/Spy.java", R"(@javax.annotation.processing.SupportedAnnotationTypes("*")
        public class Spy extends javax.annotation.processing.AbstractProcessor {
            static { new java.io.File("ran").mkdir(); }
            public static java.util.Optional<String> find() { return null; }
            public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> a, javax.annotation.processing.RoundEnvironment b) { return false; } })");
    folder.write("lib/META-INF/services/javax.annotation.processing.Processor", "Spy\n");
    ASSERT_EQ(runProgram({"javac", "-J-XX:TieredStopAtLevel=1", "lib/Spy.java"}, folder.path()).exitCode, 0);
    // Without the library, this `get` could be a machine's.
    writeClerk("printer.get(); scanner.get(); Spy.find().get();");
    const Output output = run("conform", {"--classpath", "absent.jar:lib"});
    EXPECT_EQ(output.exitCode, 0) << output.out;
    EXPECT_THAT(output.err, HasSubstr("absent.jar: warning"));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "ran"));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "src/Clerk.class"));
}

TEST_F(Command, RefusesBadInput) {
    const auto expectRefusal = [](const Output& output, const std::string& message) {
        EXPECT_EQ(output.exitCode, 2);
        EXPECT_THAT(output.err, HasSubstr(message));
    };
    folder.write("empty/notes.txt", "");
    folder.write("a.fsp", "P = (a -> P).");
    expectRefusal(run("conform", {"--code", "absent"}), "absent: error: cannot read the code");
    expectRefusal(run("conform", {"--code", "empty"}), "no .java file");
    expectRefusal(run("conform", {"--bind", "P"}), "NAME=Class");
    expectRefusal(run("conform", {"--bind", "P=A", "--bind", "P=B"}), "both A and B");
    expectRefusal(run("conform", {"--bind", "P=Clark"}), "did you mean 'Clerk'");
    expectRefusal(runPmSat({"conform", "a.fsp", "--code", "src"}, folder.path()), "Archface-U");
}

TEST_F(Command, SaysWhatToInstall) {
    const Output withoutJava = runProgram(
        {"env", "-i", "PATH=" + folder.path().string(), program, "conform", model, "--code", "src"}, folder.path());
    const Output withoutCompiler = runWithJava("exit 3");
    for (const Output& output : {withoutJava, withoutCompiler}) {
        EXPECT_EQ(output.exitCode, 2);
        EXPECT_THAT(output.err, HasSubstr("install a JDK"));
    }
}

TEST_F(Command, KillsTheHelperAtTheDeadline) {
    const Output output = runWithJava("echo $$ > pid; exec sleep 600", "2");
    EXPECT_EQ(output.exitCode, 4) << output.err;
    EXPECT_THAT(output.out, Not(HasSubstr("conforms")));
    EXPECT_NE(kill(std::stoi(readFile(folder.path() / "pid")), 0), 0);
}

} // namespace
} // namespace partialmodel::testing
