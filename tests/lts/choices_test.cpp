#include "support/files.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/lts.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

Model example(const std::string& file, const LoadOptions& options) {
    return Model::load({sourceDir() / "examples" / file}, options);
}

/// 1 + the sum of C(n,i) * i!.
std::uint64_t listsOf(int artists) {
    std::uint64_t lists = 1;
    std::uint64_t ofLength = 1;
    for (int left = artists; left > 0; --left) {
        lists += ofLength *= left;
    }
    return lists;
}

TEST(Choices, AListHasEveryOrderOfWhatTheBitsHold) {
    for (int n = 1; n <= 5; ++n) {
        const Model list = example("families/chiron.fsp", {.system = "ORDERED", .constants = {{"N", n}}});
        const Model bits = example("families/chiron.fsp", {.system = "BITS", .constants = {{"N", n}}});
        const StateSpace space = measure(list, {.minimise = true});
        EXPECT_EQ(space.states, listsOf(n));
        EXPECT_EQ(space.minimalStates, 1U << n);
        EXPECT_EQ(space.processes.at(0).minimalStates, 1U << n);
        EXPECT_EQ(measure(bits).states, 1U << n);
        EXPECT_TRUE(compare(list, bits, Relation::Strong).equivalent);
        EXPECT_THAT(findRedundancy(list), SizeIs(n >= 3 ? 1 : 0));
        EXPECT_THAT(findRedundancy(bits), IsEmpty());
    }
}

TEST(Choices, ACircularQueueHasACopyOfEachStateForEachSlot) {
    for (int n = 1; n <= 4; ++n) {
        const Model circular = example("families/pumpqueue.fsp", {.system = "CIRCULAR", .constants = {{"N", n}}});
        const Model shifting = example("families/pumpqueue.fsp", {.system = "SHIFTING", .constants = {{"N", n}}});
        EXPECT_EQ(measure(shifting).states, (2U << n) - 1);
        EXPECT_EQ(measure(circular).states, (n + 1) * measure(shifting).states);
        EXPECT_TRUE(compare(circular, shifting, Relation::Strong).equivalent);
    }
}

TEST(Choices, ChironNotifiesJustTheRegisteredArtistsEitherWay) {
    const Model lists = example("choices/chiron.fsp", {.system = "WITH_LISTS"});
    const Model bits = example("choices/chiron.fsp", {.system = "WITH_BITS"});
    EXPECT_TRUE(compare(lists, bits, Relation::Strong).equivalent);
    EXPECT_EQ(measure(lists, {.minimise = true}).minimalStates, measure(bits).states);
    for (const bool reduce : {false, true}) {
        for (const Result& result : check(lists, {.reduce = reduce}).results) {
            EXPECT_EQ(result.verdict, Verdict::True) << result.property;
        }
    }
}

TEST(Choices, TheGasStationsQueuesBehaveAlike) {
    const auto station = [](const std::string& design) {
        return example("choices/gas_station.fsp", {.constants = {{"N", 4}, {"PUMPS", 2}}, .assumptions = {design}});
    };
    const StateSpace shifting = measure(station("CHECK_IDS && !CIRCULAR"));
    EXPECT_FALSE(shifting.deadlock || shifting.error);
    EXPECT_EQ(measure(station("CHECK_IDS && CIRCULAR")).states, 3 * 3 * shifting.states);
    EXPECT_TRUE(compare(station("CHECK_IDS && CIRCULAR"), station("CHECK_IDS && !CIRCULAR")).equivalent);
}

TEST(Choices, TheIdCheckMattersAndTheKindOfQueueCanWait) {
    for (const bool reduce : {false, true}) {
        const Results results = explain(example("choices/gas_station.fsp", {}), {.reduce = reduce});
        EXPECT_EQ(results.results.at(0).verdict, Verdict::True);
        const Result& safety = results.results.at(1);
        ASSERT_EQ(safety.verdict, Verdict::Maybe);
        EXPECT_THAT(safety.explanation->dependsOn, ElementsAre("CHECK_IDS"));
        // One customer finishes, and the other is charged.
        const std::vector<std::string>& trace = safety.counterexample->trace;
        const auto finish = std::find_if(trace.rbegin(), trace.rend(),
                                         [](const std::string& action) { return action.starts_with("pump.1.finish"); });
        ASSERT_NE(finish, trace.rend());
        EXPECT_EQ(trace.back(), *finish == "pump.1.finish.1" ? "pump.1.charge.2" : "pump.1.charge.1");
    }
}

} // namespace
} // namespace partialmodel::testing
