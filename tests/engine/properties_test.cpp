// Models whose state spaces are far too large to search, so that only the method under test can answer.

#include "api/model_data.hpp"
#include "engine/invariants/store.hpp"
#include "engine/slice/slice.hpp"
#include "model/designs.hpp"
#include "support/files.hpp"
#include "verdict/checker.hpp"

#include <partialmodel/check.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;

Model family(const std::string& name, int size) {
    return Model::load({sourceDir() / "examples/families" / (name + ".fsp")}, {.constants = {{"N", size}}});
}

Model fsp(const std::string& text) {
    return Model::parse({{"model.fsp", text}});
}

Result only(const Model& model, const std::string& property, Fairness fairness = Fairness::Choice) {
    return check(model, {.properties = {property}, .fairness = fairness}).results.at(0);
}

/// With all the time it needs, and no other method to race with.
Result byMethod(const Model& model, const std::string& property, schedule::Method method) {
    const std::array rows{schedule::Row{1, method, schedule::always, schedule::never, schedule::Unlimited}};
    const model::PartialModel& inner = model.data().model;
    const CheckOptions options{.properties = {property}};
    return verdict::Checker(inner, options, {}, {.portfolio = {.rows = rows}})
        .run(*verdict::selectProperties(inner, options).at(0), verdict::Depth::Table)
        .result;
}

const std::string toggles = "Q = (on -> off -> Q).\n||SYS = (P || q[1..70]:Q).\n";

TEST(Liveness, IsProvedWithoutVisitingStates) {
    for (const auto& [name, property, verdict] :
         std::vector<std::tuple<std::string, std::string, Verdict>>{{"bystanders", "LIVE", Verdict::True},
                                                                    {"mutex", "TURN", Verdict::True},
                                                                    {"mutex", "IN", Verdict::True},
                                                                    {"server", "USE", Verdict::True},
                                                                    {"server", "LIVE", Verdict::True}}) {
        const Result result = byMethod(family(name, 32), property, schedule::InvariantsAndWalks);
        EXPECT_EQ(result.verdict, verdict) << name << " " << property << ": " << result.reason;
        EXPECT_EQ(result.engine, "induction") << name;
    }
    EXPECT_EQ(only(family("commit", 32), "LIVE").verdict, Verdict::Maybe);
}

TEST(Liveness, EachFairnessAsksMoreOfTheScheduler) {
    const auto verdicts = [](const Model& model, const std::string& property) {
        std::vector<Verdict> all;
        for (const Fairness fairness : {Fairness::None, Fairness::Weak, Fairness::Strong, Fairness::Choice}) {
            all.push_back(only(model, property, fairness).verdict);
        }
        return all;
    };
    using enum Verdict;
    EXPECT_THAT(verdicts(family("bystanders", 70), "LIVE"), ElementsAre(False, True, True, True));
    EXPECT_THAT(verdicts(family("mutex", 2), "TURN"), ElementsAre(False, False, True, True));
    EXPECT_THAT(verdicts(fsp("P = (heads -> P | tails -> P).\nassert HEADS = []<>heads\n"), "HEADS"),
                ElementsAre(False, False, False, True));
}

TEST(Liveness, ProgressSaysThatItRestsOnFairChoiceUnderEveryFlag) {
    for (const Fairness fairness : {Fairness::None, Fairness::Weak, Fairness::Strong, Fairness::Choice}) {
        const Result result = only(family("mutex", 2), "IN", fairness);
        EXPECT_TRUE(result.assumesFairness);
        EXPECT_EQ(result.fairness, Fairness::Choice);
    }
}

TEST(Liveness, PremisesDoNotMultiplyTheAutomaton) {
    for (const Fairness fairness : {Fairness::None, Fairness::Choice}) {
        const Result result = check(family("arbiter", 30),
                                    {.properties = {"STRONG"}, .engine = EngineKind::Explicit, .fairness = fairness})
                                  .results[0];
        EXPECT_EQ(result.verdict, Verdict::True);
        EXPECT_LT(result.statistics.states, 500);
    }
}

TEST(Liveness, AProcessThatStopsAmongOthersIsAViolation) {
    const Result result =
        only(fsp("P = (req -> (ack -> P | crash -> STOP)).\n" + toggles + "assert LIVE = [](req -> <>ack)\n"), "LIVE");
    ASSERT_EQ(result.verdict, Verdict::False);
    EXPECT_THAT(result.counterexample->trace, ::testing::Contains("crash"));
}

TEST(Formulas, AWalkFindsADeepViolationAndLeavesOutTheBystanders) {
    const Result result = only(fsp("P = C[0], C[i:0..300] = (when (i < 300) up -> C[i+1] | when (i > 0) reset -> C[0] "
                                   "| when (i == 300) top -> C[i]).\n" +
                                   toggles + "assert LOW = []!top\n"),
                               "LOW");
    ASSERT_EQ(result.verdict, Verdict::False);
    EXPECT_EQ(result.engine, "walk");
    EXPECT_EQ(result.counterexample->trace.size(), 301);
}

TEST(Formulas, AnEasyPropertyDoesNotWaitForAHardOne) {
    std::stop_source stop;
    std::vector<std::string> order;
    const Results results = check(Model::load({sourceDir() / "examples/families/odometer.fsp"},
                                              {.constants = {{"N", 12}}, .formulas = {"!settled"}}),
                                  {.properties = {"safety", "ltl1"}, .threads = 1}, {.stop = stop.get_token()},
                                  [&](const Result& result, const std::string&) {
                                      order.push_back(result.property);
                                      stop.request_stop();
                                  });
    EXPECT_THAT(order, ElementsAre("ltl1", "safety"));
    EXPECT_EQ(results.results[1].verdict, Verdict::True);
}

TEST(Symmetry, LeavesFewStatesOfLikeThreads) {
    const Result result = byMethod(Model::load({sourceDir() / "examples/families/ticket.fsp"},
                                               {.constants = {{"N", 10}}, .assumptions = {"ATOMIC"}}),
                                   "safety", schedule::SymmetricSearch);
    EXPECT_EQ(result.verdict, Verdict::True);
    EXPECT_EQ(result.engine, "explicit");
}

TEST(Invariants, CountVotesThatOneActionResets) {
    const Result result = byMethod(family("quorum", 50), "deadlock", schedule::InvariantsAndWalks);
    EXPECT_EQ(result.verdict, Verdict::Maybe);
    EXPECT_EQ(result.engine, "induction");
}

TEST(Invariants, AreWorkedOutOnceForAllProperties) {
    const Model model = family("mutex", 3);
    const model::PartialModel& inner = model.data().model;
    const Budget budget;
    model::Designs designs(inner, budget);
    logic::Scope scope(designs.space, designs.all);
    engine::InvariantStore store(usualTuning.invariants);
    const model::Property deadlock{"deadlock", model::DeadlockFreedom{}};
    const model::Property safety{"safety", model::Safety{}};
    EXPECT_EQ(&store.of({inner.network, deadlock, {}}, scope)->basic(scope),
              &store.of({inner.network, safety, {}}, scope)->basic(scope));
}

TEST(Slices, DropListenersAndImpliedProcessesAndJoinPrivateSteps) {
    const Model model = fsp(R"(
        WORKER = (think -> plan -> start -> stop -> WORKER).
        SWITCH = (start -> stop -> SWITCH).
        LOGGER = (start -> COUNTED), COUNTED = (start -> LOGGER | flush -> LOGGER).
        ||SYS = (WORKER || SWITCH || LOGGER).
        fluent BUSY = <start, stop>
        assert IDLE = []!BUSY
    )");
    const model::PartialModel& inner = model.data().model;
    const engine::Task task(inner.network, *std::ranges::find(inner.properties, "IDLE", &model::Property::name), {});
    ASSERT_TRUE(engine::Slice::suits(task));
    const engine::Slice slice(task, Budget(), usualTuning.slicing);
    std::vector<std::string> left;
    for (const model::Process& process : slice.network().processes) {
        for (const model::Transition& transition : process.transitions) {
            left.push_back(inner.network.actions[transition.action].name);
        }
    }
    EXPECT_THAT(left, ::testing::UnorderedElementsAre("start", "stop"));
}

} // namespace
} // namespace partialmodel::testing
