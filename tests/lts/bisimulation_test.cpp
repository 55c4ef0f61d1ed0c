#include "graphs.hpp"
#include "lts/bisimulation.hpp"
#include "lts/components.hpp"
#include "lts/equivalence.hpp"
#include "support/random_model.hpp"

#include <gtest/gtest.h>

namespace partialmodel::testing {
namespace {

using namespace lts;

void expectSame(const Classes& classes, const std::vector<std::vector<bool>>& related) {
    for (State s = 0; s < related.size(); ++s) {
        for (State t = 0; t < s; ++t) {
            ASSERT_EQ(classes.of[s] == classes.of[t], related[s][t]) << s << " and " << t;
        }
    }
}

TEST(Bisimulation, AgreesWithTheDefinitions) {
    const Budget budget;
    forEachSeed(1500, [&](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const Lts graph = randomGraph(random);
        const TauToError rule = seed % 2 == 0 ? TauToError::Silent : TauToError::Noticed;
        const std::optional<State> apart = standsApart(graph, rule);
        expectSame(strongBisimulation(graph, budget), naiveRelation(graph, Bisimulation::Strong));
        expectSame(branchingQuotient(graph, Divergence::Ignored, rule, budget).classes,
                   naiveRelation(graph, Bisimulation::Branching, apart));
        expectSame(weakBisimulation(graph, rule, budget), naiveRelation(graph, Bisimulation::Weak, apart));
    });
}

TEST(Bisimulation, CanTellDivergenceFromStop) {
    const Lts graph = graphOf({{0, a, 1}, {0, a, 3}, {1, tau, 2}, {2, tau, 1}});
    const Budget budget;
    EXPECT_EQ(tauComponents(graph, budget).count, 3U);
    EXPECT_EQ(branchingQuotient(graph, Divergence::Ignored, TauToError::Silent, budget).classes.count, 2U);
    EXPECT_EQ(branchingQuotient(graph, Divergence::Kept, TauToError::Silent, budget).classes.count, 3U);
}

/// Work is counted in the budget's checks, which come at a fixed rate, and not in time.
TEST(Bisimulation, WorkOnATimerGrowsWithItsLength) {
    const auto workFor = [](State length) {
        // Two hubs can set the timer to any value. Each tick is followed by a hidden step, or is one itself.
        std::vector<Arc> arcs{{2, c, 0}};
        for (State link = 2; link < 2 * length; link += 2) {
            arcs.insert(arcs.end(), {{link + 2, a, link + 1}, {link + 1, tau, link}, {0, b, link}, {1, b, link}});
        }
        const Lts graph = graphOf(arcs);
        std::size_t checks = 0;
        const Budget budget = Budget().withHook([&] { ++checks; });
        EXPECT_EQ(strongBisimulation(graph, budget).count, 2 * length);
        EXPECT_EQ(weakBisimulation(graph, TauToError::Silent, budget).count, length + 1);
        return checks;
    };
    EXPECT_LT(workFor(40'000), 12 * workFor(5'000));
}

std::vector<std::vector<Label>> tracesUpTo(std::size_t length, bool strong) {
    std::vector<std::vector<Label>> traces{{}};
    for (std::size_t at = 0; traces[at].size() < length; ++at) {
        for (const Label label : {tau, endMark, errorMark, a, b, c}) {
            if (strong || label != tau) {
                traces.push_back(traces[at]);
                traces.back().push_back(label);
            }
        }
    }
    return traces;
}

TEST(Difference, IsAShortestTraceThatOnlyOneSideHas) {
    const Budget budget;
    forEachSeed(400, [&](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const Lts first = randomGraph(random);
        const Lts second = seed % 4 == 0 ? first : randomGraph(random);
        Lts both = first;
        const State other = both.append(second);
        for (const Relation relation : {Relation::Strong, Relation::Weak, Relation::Trace}) {
            const bool strong = relation == Relation::Strong;
            const std::optional<Difference> found = difference(first, second, relation, budget);
            if (relation != Relation::Trace) {
                EXPECT_EQ(!found, naiveRelation(both, strong ? Bisimulation::Strong : Bisimulation::Weak)[0][other]);
            }
            std::size_t agreeUpTo = 3;
            if (found && found->kind == Difference::Kind::Trace) {
                EXPECT_EQ(statesAfter(first, found->trace, strong).empty(), !found->ofFirst);
                EXPECT_EQ(statesAfter(second, found->trace, strong).empty(), found->ofFirst);
                agreeUpTo = std::min(agreeUpTo, found->trace.size() - 1);
            }
            for (const std::vector<Label>& trace : tracesUpTo(agreeUpTo, strong)) {
                ASSERT_EQ(statesAfter(first, trace, strong).empty(), statesAfter(second, trace, strong).empty());
            }
        }
    });
}

} // namespace
} // namespace partialmodel::testing
