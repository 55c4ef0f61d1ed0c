#include "support/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class WholeCommand : public ::testing::Test {
protected:
    static std::string example(const std::string& name) { return sourceDir() / "examples/whole" / name; }
    static json jsonOf(std::vector<std::string> arguments, int exitCode) {
        arguments.emplace_back("--json");
        const Output output = runPmSat(arguments);
        EXPECT_EQ(output.exitCode, exitCode) << output.err;
        return json::parse(output.out);
    }

    ScratchDir scratch;
};

TEST_F(WholeCommand, OnlyTogetherMakesAConflictAFailure) {
    const json overall = jsonOf({"check", example("clash.fsp")}, 3)["overall"];
    EXPECT_EQ(overall["verdict"], "False");
    EXPECT_EQ(overall["conflict"], json::array({"NO_DUP", "NO_LOSS"}));
    EXPECT_EQ(runPmSat({"check", example("clash.fsp"), "--together"}).exitCode, 1);
    EXPECT_EQ(jsonOf({"choose", example("clash.fsp")}, 1)["choices"], json::array());
    EXPECT_THAT(runPmSat({"resolve", example("clash.fsp"), "--to-hold", "NO_DUP", "--to-hold", "NO_LOSS"}).err,
                AllOf(HasSubstr("--to-hold"), Not(HasSubstr("--assume"))));
}

TEST_F(WholeCommand, ResolveWritesNoConstraintTwice) {
    const std::string file = scratch.write("m.fsp", R"(decision A  decision B  decision C  decision D
require (C || D)
P = (when (!A && !B) x -> P | when (A && B && C) y -> P | z -> P).
assert NO_X = []!x  assert NEITHER = []!{x, y})");
    const std::string text =
        runPmSat({"resolve", file, "--to-hold", "NO_X", "--to-hold", "NEITHER", "--assume", "D || C"}).out;
    EXPECT_THAT(text, AllOf(Not(HasSubstr("D || C")), HasSubstr("A || B")));
    EXPECT_EQ(text.find("A || B"), text.rfind("A || B"));
}

TEST_F(WholeCommand, CheckShowsWhereItsTwoDesignsDiffer) {
    const std::string file =
        scratch.write("m.fsp", "decision D[0..29]  P = (when (!D[29]) a -> P | when (D[0] && D[1]) b -> STOP).");
    EXPECT_THAT(runPmSat({"check", file, "--property", "deadlock", "--assume", "!D[0]"}).out,
                AllOf(HasSubstr("D[29] = 1"), HasSubstr("D[29] = 0"), Not(HasSubstr("D[2] ="))));
}

TEST_F(WholeCommand, ChoosesNearADesignInHand) {
    const std::string file = scratch.write(
        "m.fsp", "decision A  decision N : -1..2  decision M : {Off, On}  P = (when (A && N > 0 || M == On) a -> P).");
    const json near = jsonOf({"choose", file, "--near", "A=0, N=-1, M=Off", "--top", "2"}, 0);
    EXPECT_EQ(near["choices"][0], json::parse(R"({"design": {"A": 0, "M": 1, "N": -1}, "cost": 1, "changed": ["M"]})"));
    EXPECT_EQ(near["choices"][1]["cost"], 2);
    const std::vector<std::tuple<std::string, std::string, int>> faults{
        {"--near", "A=1,B=0", 5}, {"--near", "A=1,N=3", 7},   {"--near", "A=1,A=0", 5}, {"--near", "A=1,N", 6},
        {"--near", "M=Of", 3},    {"--cost", "A + 2 * Z", 9}, {"--cost", "A +", 4}};
    for (const auto& [flag, text, column] : faults) {
        const json error = jsonOf({"choose", file, flag, text}, 2)["errors"][0];
        EXPECT_EQ(error["file"], flag);
        EXPECT_EQ(error["column"], column) << text;
    }
}

TEST_F(WholeCommand, TakesTheCostFromAttributes) {
    const std::string tree = scratch.write("shop.uvl", R"(features
  Shop {cost 1}
    alternative
      Cash {cost 0.1, Weight 9}
      Card {cost 2.25, Weight -1}
    optional
      Refunds {cost 0.2}
)");
    const std::string file =
        scratch.write("shop.fsp", "P = (buy -> P | when (Refunds) refund -> P).  possible R = refund");
    EXPECT_EQ(jsonOf({"choose", file, tree}, 0)["choices"][0]["cost"], 1.3);
    EXPECT_EQ(jsonOf({"choose", file, tree, "--cost", "2 * sum(Weight) + Shop"}, 0)["choices"][0]["cost"], -1);
}

TEST_F(WholeCommand, GivesOneRunForEachReason) {
    const json runs =
        jsonOf({"check", example("two-faults.fsp"), "--counterexamples", "5"}, 3)["results"][0]["counterexamples"];
    ASSERT_EQ(runs.size(), 2);
    EXPECT_EQ((std::set<std::string>{runs[0]["trace"].back(), runs[1]["trace"].back()}),
              (std::set<std::string>{"jam", "melt"}));
    const std::string file = scratch.write("m.fsp", "P = (in[0..3] -> ERROR | go -> out[0..3] -> ERROR).");
    EXPECT_EQ(
        jsonOf({"check", file, "--property", "safety", "--counterexamples", "5"}, 1)["results"][0]["counterexamples"]
            .size(),
        2);
}

TEST_F(WholeCommand, ReplaysARunOnAnEditedModel) {
    const std::string saved =
        scratch.write("run.json", jsonOf({"check", scratch.write("old.fsp", "P = (a -> b -> STOP).")}, 1).dump());
    const auto replayed = [&](const std::string& text, int exitCode) {
        return jsonOf({"replay", scratch.write("new.fsp", text), "--run", saved}, exitCode)["runs"][0];
    };
    const json some = replayed("decision D  P = (a -> h -> b -> (when (D) c -> P)) \\ {h}. ||S = (P).", 3);
    EXPECT_EQ(some["when"], "!D");
    EXPECT_EQ(some["steps_in"], "2");
    EXPECT_EQ(replayed("P = (a -> c -> b -> STOP).", 0)["blocked_at"], 1);
    EXPECT_EQ(replayed("P = (a -> b -> STOP | c -> P).", 1)["happens"], "all");
    for (const char* bad : {"[1]", "{", "{\"results\": []}", "3"}) {
        EXPECT_EQ(
            jsonOf({"replay", example("clash.fsp"), "--run", scratch.write("bad.json", bad)}, 2)["errors"][0]["line"],
            1);
    }
}

TEST_F(WholeCommand, TheGateNoticesALostDesign) {
    json before = jsonOf({"explain", example("gate-before.fsp")}, 3);
    const auto gate = [&](const std::string& model, int exitCode) {
        return jsonOf({"check", example(model), "--baseline", scratch.write("old.json", before.dump()), "--per-design"},
                      exitCode);
    };
    EXPECT_EQ(gate("gate-after.fsp", 1)["regressions"][0]["lost"], "98");
    gate("gate-before.fsp", 0);
    before["sets"]["nodes"][2][2] = 7;
    gate("gate-after.fsp", 2);
    // As the first release wrote it.
    before.erase("sets");
    EXPECT_EQ(gate("gate-after.fsp", 1)["regressions"][0]["design"]["A"], 2);
    before["results"][0]["fails_when_complete"] = false;
    gate("gate-after.fsp", 4);
    before["results"][0].erase("fails_when");
    gate("gate-after.fsp", 2);
}

} // namespace
} // namespace partialmodel::testing
