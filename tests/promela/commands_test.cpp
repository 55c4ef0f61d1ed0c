// The commands of pm-sat on Promela.

#include "support/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

using ::testing::ContainsRegex;

class PromelaCommands : public ::testing::Test {
protected:
    static std::string example(const std::string& name) { return (sourceDir() / "examples/promela" / name).string(); }

    /// Both outputs, of a command that runs in the folder.
    std::string said(std::vector<std::string> arguments) {
        const Output output = runPmSat(std::move(arguments), folder.path());
        exitCode = output.exitCode;
        return output.out + output.err;
    }

    ScratchDir folder;
    int exitCode = 0;
    std::string mutex = example("mutex.pml");
    std::string call = folder.write("call.pml", R"(mtype = { hello };
chan line = [1] of { mtype, byte };
byte got;
active proctype caller() { line ! hello, 7 }
active proctype callee() {
    line ? hello, got;
    assert(got == 8)
})");
};

TEST_F(PromelaCommands, ARunShowsProcessLineStatementAndChanges) {
    EXPECT_THAT(said({"check", "call.pml", "--property", "safety"}),
                ContainsRegex("1. caller\\[0\\] +call.pml:4 +line ! hello, 7\n"
                              " +2. callee\\[1\\] +call.pml:6 +line \\? hello, got +\\[got = 7\\]\n"
                              " +3. callee\\[1\\] +call.pml:7 +assert\\(got == 8\\)\n"
                              " +Then assert\\(got == 8\\) fails"));
    const auto document = nlohmann::json::parse(said({"check", "call.pml", "--property", "safety", "--json"}));
    const nlohmann::json& steps = document.at("results").at(0).at("counterexample").at("steps");
    ASSERT_EQ(steps.size(), 3);
    EXPECT_EQ(steps[1], nlohmann::json::parse(R"([{"process": "callee[1]", "file": "call.pml", "line": 6,
        "statement": "line ? hello, got", "changes": {"got": "7"}, "channel": "line", "message": "hello,7",
        "sent": {"step": 0, "process": "caller[0]"}}])"));
}

TEST_F(PromelaCommands, ExplainAndChooseFindTheDesignThatWorks) {
    EXPECT_THAT(said({"explain", mutex}), ContainsRegex("user\\[0\\] waits for !wants.*--assume 'Flag && Turn'"));
    EXPECT_THAT(said({"choose", mutex, "--cost", "Flag + Turn"}), ContainsRegex("Cost 2:\n +Flag = 1\n +Turn = 1"));
}

TEST_F(PromelaCommands, TheReportHasTheMessages) {
    EXPECT_THAT(said({"report", "call.pml", "-o", "call.html"}), ContainsRegex("safety: False"));
    EXPECT_NE(readFile(folder.path() / "call.html").find("hello,7"), std::string::npos);
}

TEST_F(PromelaCommands, ReplayTellsWhetherARunCanStillHappen) {
    folder.write("before.json", said({"check", mutex, "--json"}));
    EXPECT_THAT(said({"replay", mutex, "before.json", "--property", "safety"}), ContainsRegex("can still happen"));
    EXPECT_THAT(said({"replay", mutex, "before.json", "--property", "safety", "--assume", "Flag"}),
                ContainsRegex("can no longer happen"));
    EXPECT_EQ(exitCode, 0);
}

TEST_F(PromelaCommands, ExportWritesStatesCircuitsAndClauses) {
    EXPECT_THAT(said({"export", "call.pml", "--format", "aut"}),
                ContainsRegex("\\(0, \"line!hello,7\", 1\\)\n\\(1, \"line\\?hello,7\", 2\\)"));
    EXPECT_THAT(said({"export", mutex, "--format", "aiger", "--property", "safety"}), ::testing::StartsWith("aig "));
    EXPECT_THAT(said({"export", mutex, "--format", "dimacs", "--property", "safety", "--bound", "3"}),
                ContainsRegex("decision [0-9]+ \"Flag\".*\np cnf [0-9]+ [0-9]+\n"));
}

TEST_F(PromelaCommands, TwoQueuesDifferInSizeAndBehaveAlike) {
    const auto minimum = [&](const std::string& name) {
        const std::string text = said({"lts", example(name), "--minimise"});
        return text.substr(text.find(';'), text.find('\n') - text.find(';'));
    };
    EXPECT_THAT(minimum("pump_circular.pml"), ContainsRegex("[0-9]+ states when minimised"));
    EXPECT_EQ(minimum("pump_circular.pml"), minimum("pump_shifting.pml"));
    said({"compare", example("pump_circular.pml"), "--against", example("pump_shifting.pml")});
    EXPECT_EQ(exitCode, 0);

    folder.write("other.pml", "mtype = { hello }; chan line = [1] of { mtype, byte }; init { line ! hello, 9 }");
    EXPECT_THAT(said({"compare", "call.pml", "--against", "other.pml"}), ContainsRegex("line!hello,[79]"));
    EXPECT_EQ(exitCode, 1);
}

TEST_F(PromelaCommands, ProcessesThatAreStartedOrTakeControlAreCertified) {
    for (const char* text : {"bit done; proctype p() { skip } init { run p(); _nr_pr == 1; done = 1 }",
                             R"(typedef features { bool A }; features f; byte y;
active proctype P() {
    byte top;
    do :: y == 1 || f.A -> atomic { skip; if :: top < 3 -> skip :: else fi; if :: top > 0 -> skip :: else fi } od
}
active proctype Q() { skip; do :: atomic { skip; timeout; y != 1 }; skip :: f.A -> break od; skip })"}) {
        folder.write("model.pml", text);
        EXPECT_THAT(said({"check", "model.pml", "--certificate", "proof"}),
                    ContainsRegex("deadlock: True, certified.*safety: True, certified"));
    }
}

TEST_F(PromelaCommands, ATamperedCertificateIsRefused) {
    const std::string text = readFile(mutex);
    folder.write("mutex.pml", text);
    said({"check", "mutex.pml", "--certificate", "proof"});
    EXPECT_THAT(said({"verify", "proof"}), ContainsRegex("deadlock: Maybe.*safety: Maybe"));
    const int accepted = exitCode;

    using Json = nlohmann::json;
    const Json honest = Json::parse(readFile(folder.path() / "proof/certificate.json"));
    const std::vector<std::function<void(Json&)>> forgeries{
        [](Json& claim) { claim.at("verdict") = "True"; },
        [](Json& claim) { claim.at("witness").at("Flag") = 0; },
        [](Json& claim) { claim.at("invariant").at("nodes") = Json::array(); },
        [](Json& claim) { claim.at("traces").at(0).at("design").at("Flag") = 1; },
        [](Json& claim) { claim.at("traces").at(0).at("steps").erase(0); },
    };
    for (const auto& forge : forgeries) {
        Json forged = honest;
        forge(forged.at("results").at(1));
        folder.write("proof/certificate.json", forged.dump());
        EXPECT_THAT(said({"verify", "proof"}), ContainsRegex("[Rr]efused"));
        EXPECT_NE(exitCode, accepted);
    }
}

} // namespace
} // namespace partialmodel::testing
