#include "support/files.hpp"

#include <partialmodel/report.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Not;

class ReportCommand : public ::testing::Test {
protected:
    /// Reports on the copier, with only the scratch folder on the PATH.
    Output runWithoutPrograms(const std::string& timeout = "600") const {
        return runProgram({"env", "PATH=" + scratch.path().string(), binaryDir() / "bin/pm-sat", "report", copier, "-o",
                           page, "--property", "deadlock", "--timeout", timeout});
    }

    void replaceDot(const std::string& script) const {
        std::filesystem::permissions(scratch.write("dot", "#!/bin/sh\n" + script), std::filesystem::perms::owner_all);
    }

    ScratchDir scratch;
    std::string copier = sourceDir() / "examples/copier.arch";
    std::string page = scratch.path() / "page.html";
};

TEST_F(ReportCommand, WritesOneFileThatLoadsNothing) {
    const Output output = runPmSat({"report", copier, "-o", page, "--property", "deadlock", "--json"});
    EXPECT_EQ(output.exitCode, 3);
    EXPECT_THAT(output.out, AllOf(HasSubstr("holds_in"), HasSubstr(page)));
    EXPECT_THAT(readFile(page), AllOf(HasSubstr("default-src 'none'"), Not(HasSubstr(" src=")), Not(HasSubstr("href=")),
                                      Not(HasSubstr("url("))));
}

TEST_F(ReportCommand, HasTheExitCodesOfExplain) {
    const auto codeUnder = [&](const std::string& assumption) {
        return runPmSat({"report", copier, "-o", page, "--property", "deadlock", "--assume", assumption}).exitCode;
    };
    EXPECT_EQ(codeUnder("P.copy.GET == Q.copy.GET"), 0);
    EXPECT_EQ(codeUnder("P.copy.GET != Q.copy.GET"), 1);
    EXPECT_EQ(codeUnder("P.copy.GET == 7"), 2);
}

TEST_F(ReportCommand, NeverReplacesTheModel) {
    const std::string model = scratch.write("p.fsp", "P = (a -> P).");
    EXPECT_EQ(runPmSat({"report", model, "-o", "./p.fsp"}, scratch.path()).exitCode, 2);
    EXPECT_EQ(readFile(model), "P = (a -> P).");
}

TEST_F(ReportCommand, SaysThatGraphvizIsAbsent) {
    const Output output = runWithoutPrograms();
    EXPECT_EQ(output.exitCode, 3);
    EXPECT_THAT(output.err, HasSubstr("dot was not found"));
    EXPECT_THAT(readFile(page), HasSubstr("dot was not found"));
}

TEST_F(ReportCommand, SaysThatGraphvizFailed) {
    replaceDot("echo out of ink >&2; exit 1");
    EXPECT_EQ(runWithoutPrograms().exitCode, 3);
    EXPECT_THAT(readFile(page), HasSubstr("Graphviz failed: out of ink"));
}

TEST_F(ReportCommand, StopsGraphvizAtTheDeadline) {
    replaceDot("exec /bin/sleep 600");
    runWithoutPrograms("1");
    EXPECT_THAT(readFile(page), HasSubstr("the time limit was reached"));
}

TEST(Report, SaysWhichProcessesAreTooLargeToDraw) {
    const Report result = report(Model::parse({{"large.fsp", "P = C[0], C[i:0..200] = (a -> C[(i + 1) % 201])."}}));
    EXPECT_THAT(result.diagnostics, Contains(Field(&Diagnostic::message, HasSubstr("P is not drawn: too large"))));
    EXPECT_THAT(result.html, HasSubstr("P is not drawn: too large"));
    EXPECT_EQ(result.results.results.at(0).verdict, Verdict::True);
}

} // namespace
} // namespace partialmodel::testing
