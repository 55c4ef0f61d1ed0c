// The threads that help one engine, or one property. They start at once here, whatever the size of the work.

#include "api/model_data.hpp"
#include "support/files.hpp"
#include "verdict/checker.hpp"

#include <gtest/gtest.h>

namespace partialmodel::testing {
namespace {

Result explainEagerly(const std::string& family, int size, const CheckOptions& options,
                      const std::vector<std::string>& formulas = {}, const std::vector<std::string>& assumptions = {}) {
    const Model model = Model::load({sourceDir() / "examples/families" / (family + ".fsp")},
                                    {.constants = {{"N", size}}, .assumptions = assumptions, .formulas = formulas});
    Tuning tuning;
    tuning.threads = {.statesBeforeHelpers = 0,
                      .statesPerTransition = 0,
                      .leastBatch = 8,
                      .stepsBeforeCrew = 0,
                      .roundsBeforeScouts = 0,
                      .timeBeforeScouts = {}};
    const model::PartialModel& inner = model.data().model;
    return verdict::Checker(inner, options, {}, tuning)
        .run(*verdict::selectProperties(inner, options).at(0), verdict::Depth::Exact)
        .result;
}

TEST(Helpers, ASearchFindsTheSameRunOnAnyNumberOfThreads) {
    const auto gist = [](const std::string& property, unsigned threads) {
        const Result result = explainEagerly(
            "philosophers", 4,
            {.properties = {property}, .engine = EngineKind::Explicit, .fairness = Fairness::None, .threads = threads},
            {"[]<>diner[0].eat"});
        return std::tuple(result.explanation.value().holdsIn, result.counterexample.value().design,
                          result.counterexample->trace, result.counterexample->loop);
    };
    EXPECT_EQ(gist("deadlock", 4), gist("deadlock", 1));
    EXPECT_EQ(gist("ltl1", 4), gist("ltl1", 1));
}

TEST(Helpers, ASearchLosesNoState) {
    for (const char* designs : {"LEFT_FIRST[0] != LEFT_FIRST[1]",
                                "LEFT_FIRST[0] && !LEFT_FIRST[1] && LEFT_FIRST[2] && LEFT_FIRST[3] && LEFT_FIRST[4]"}) {
        const auto size = [&](unsigned threads) {
            const Result result = explainEagerly(
                "philosophers", 5, {.properties = {"deadlock"}, .engine = EngineKind::Explicit, .threads = threads}, {},
                {designs});
            return std::tuple(result.verdict, result.statistics.states, result.statistics.depth);
        };
        EXPECT_EQ(size(4), size(1));
    }
}

TEST(Helpers, ThreadsThatShareTheStatesOfAProgramLoseNone) {
    const Model model = Model::parse(
        {{"counters.pml", "byte n[3]; active [3] proctype p() { do :: n[_pid] = (n[_pid] + 1) % 20 od }"}});
    const model::PartialModel& inner = model.data().model;
    const CheckOptions options{
        .properties = {"deadlock"}, .engine = EngineKind::Explicit, .threads = 4, .reduce = false};
    const Tuning eager{.programs = {.statesPerBatched = 8, .roundsPerBatch = 2, .leastSharedBatch = 2}};
    const Result result = verdict::Checker(inner, options, {}, eager)
                              .run(*verdict::selectProperties(inner, options).at(0), verdict::Depth::Table)
                              .result;
    EXPECT_EQ(result.verdict, Verdict::True);
    EXPECT_EQ(result.statistics.states, 20 * 20 * 20);
}

TEST(Helpers, SeveralSearchesOfIc3ShareTheirLemmas) {
    const Result result = explainEagerly(
        "window", 1, {.properties = {"safety"}, .engine = EngineKind::Ic3, .threads = 4, .keepEvidence = true});

    EXPECT_EQ(result.explanation.value().holdsIn,
              explainEagerly("window", 1, {.properties = {"safety"}, .threads = 1}).explanation.value().holdsIn);
}

TEST(Helpers, ScoutsLeaveTheExplanationAsItIs) {
    const auto failing = [](unsigned threads) {
        return explainEagerly("copyshop", 5, {.properties = {"deadlock"}, .threads = threads})
            .explanation.value()
            .failsWhen;
    };
    EXPECT_EQ(failing(4), failing(1));
}

} // namespace
} // namespace partialmodel::testing
