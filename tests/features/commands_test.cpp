#include "support/files.hpp"
#include "support/tuning.hpp"

#include <partialmodel/report.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;

/// Each of G1 to G300 needs the next, and the last excludes H. Clauses that say nothing make the constraints too many
/// for an attempt at a diagram.
class LargeModel : public ::testing::Test {
protected:
    LargeModel() {
        const std::size_t padding = usualTuning.constraints.manyConstraints;
        std::string text = fmt::format("c {} H\np cnf {} {}\n", chain + 1, chain + 1, chain + padding);
        for (std::size_t line = 0; line < padding; ++line) {
            text += "1 -1 0\n";
        }
        for (int feature = 1; feature <= chain; ++feature) {
            text += fmt::format("c {0} G{0}\n-{0} {1} 0\n", feature, feature < chain ? feature + 1 : -(chain + 1));
        }
        folder.write("chain.cnf", text);
        folder.write("chain.fsp", "P = (work -> P | when (G1 && H) clash -> P | when (G1 && G7) misuse -> P).\n"
                                  "assert NO_CLASH = []!clash  assert NO_MISUSE = []!misuse");
    }

    Json run(const std::string& command, std::vector<std::string> arguments, int exitCode) {
        arguments.insert(arguments.begin(), {command, "--json", "chain.cnf"});
        output = runPmSat(std::move(arguments), folder.path());
        EXPECT_EQ(output.exitCode, exitCode) << output.err;
        return Json::parse(output.out);
    }

    static constexpr int chain = 300;
    ScratchDir folder;
    Output output;
};

TEST_F(LargeModel, TheExplanationIsSimplifiedAgainstTheConstraints) {
    const Json json = run("explain", {"chain.fsp", "--property", "NO_MISUSE", "--property", "NO_CLASH"}, 3);
    EXPECT_EQ(json["designs"], "302");
    EXPECT_EQ(json["results"][0]["holds_in"], "301");
    EXPECT_EQ(json["results"][0]["depends_on"], Json::array({"G1"}));
    EXPECT_EQ(json["results"][0]["fix"], "!G1");
    EXPECT_EQ(json["results"][0]["counterexample"]["design"]["G300"], 1);
    EXPECT_EQ(json["results"][1]["verdict"], "True");
}

TEST_F(LargeModel, WithoutACountEverythingElseIsAnswered) {
    // The short count before the verdicts must not succeed either.
    std::string text = "p cnf 400 3200\n";
    for (int clause = 0; clause < 3200; ++clause) {
        text += fmt::format("{} {} -{} 0\n", 1 + clause % 400, 1 + clause * 7 % 397, 1 + clause * 13 % 389);
    }
    folder.write("tangle.cnf", text);
    const Json json = run("explain", {"tangle.cnf", "chain.fsp", "--property", "NO_MISUSE", "--count-seconds", "0"}, 3);
    EXPECT_EQ(json["designs"], nullptr);
    EXPECT_EQ(json["results"][0]["holds_in"], nullptr);
    EXPECT_EQ(json["results"][0]["fix"], "!G1");
    EXPECT_THAT(json["uncounted"].get<std::string>(), HasSubstr("time"));
    EXPECT_THAT(output.out + output.err, HasSubstr("the designs were not counted"));
}

TEST_F(LargeModel, AForcedDecisionAndAClashNameFewConstraints) {
    EXPECT_EQ(run("decisions", {"--assume", "G298", "--why", "H"}, 0)["why"]["H"].size(), 4);
    EXPECT_EQ(run("check", {"chain.fsp", "--assume", "G299", "--assume", "H"}, 2)["clash"].size(), 4);
}

TEST_F(LargeModel, TheReportHoldsTheDecisionsThatMatterAndSaysSo) {
    run("report", {"chain.fsp", "-o", "page.html"}, 3);
    EXPECT_THAT(readFile(folder.path() / "page.html"), HasSubstr("holds only the 3 of 301 decisions"));
}

TEST_F(LargeModel, AStateSpaceNeedsOnlyTheMentionedFeaturesSettled) {
    const Output written =
        runPmSat({"export", "chain.cnf", "chain.fsp", "--format", "aut", "--assume", "G1"}, folder.path());
    EXPECT_THAT(written.out, HasSubstr("misuse"));
}

TEST(MiddlingModel, TheReportHoldsTheWholeSpaceThoughTheVerdictsComeFromTheSolver) {
    const std::size_t pairs = usualTuning.constraints.mostNodesOfFeatures / 2 + 1;
    std::string text = fmt::format("p cnf {} {}\n", 2 * pairs, pairs);
    for (std::size_t first = 1; first < 2 * pairs; first += 2) {
        text += fmt::format("{} {} 0\n", first, first + 1);
    }
    const Model model = Model::parse({{"pairs.cnf", text}, {"p.fsp", "P = (when (V[1]) work -> P)."}});
    const Report page = report(model, {.properties = {"deadlock"}});
    EXPECT_EQ(page.results.results.at(0).explanation.value().fix, "V[1]");
    EXPECT_THAT(page.html, HasSubstr(R"("selection":"")"));
}

TEST(NoBehaviour, AFeatureModelWithoutFeaturesHasOneDesign) {
    EXPECT_EQ(check(Model::parse({{"empty.cnf", "p cnf 0 0"}})).designs, "1");
}

TEST(NoBehaviour, AnAssertionSpeaksOfTheDecisions) {
    const Output output = runPmSat({"explain", "--json", "examples/features/structure.fsp"}, sourceDir());
    const Json json = Json::parse(output.out);
    EXPECT_EQ(output.exitCode, 3);
    EXPECT_EQ(json["designs"], "6");
    EXPECT_EQ(json["results"][0]["holds_in"], "4");
}

TEST(Decisions, AnImpliedConstraintIsFlagged) {
    const Json json = Json::parse(runPmSat({"decisions", "--json", "examples/features/shop.uvl"}, sourceDir()).out);
    ASSERT_EQ(json["implied"].size(), 1);
    EXPECT_EQ(json["implied"][0]["text"], R"("Credit Card" => !Standard)");
}

} // namespace
} // namespace partialmodel::testing
