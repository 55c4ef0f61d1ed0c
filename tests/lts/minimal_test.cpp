#include "graphs.hpp"
#include "lts/equivalence.hpp"
#include "lts/minimal.hpp"
#include "support/random_model.hpp"

#include <gtest/gtest.h>

#include <map>

namespace partialmodel::testing {
namespace {

using namespace lts;

/// Bypasses the states that have only `tau` exits a step at a time, for as long as that loses states.
Lts bypassedRoundByRound(Lts graph) {
    for (State before = 0; before != graph.size();) {
        before = graph.size();
        graph = quotient(graph, Classes::discrete(graph.size()), TauLoops::Drop, Budget());
        const auto passing = [&](State state) {
            return state != 0 && graph.has(state, tau) && graph.leaving(state).back().label == tau;
        };
        std::vector<State> reached{0};
        std::map<State, State> numberOf{{0, 0}};
        std::vector<Arc> arcs;
        for (State from = 0; from < reached.size(); ++from) {
            const State state = reached[from];
            for (const Edge& edge : graph.leaving(state)) {
                for (const Edge& last :
                     passing(edge.to) && !passing(state) ? graph.leaving(edge.to) : std::span(&edge, 1)) {
                    if (numberOf.try_emplace(last.to, reached.size()).second) {
                        reached.push_back(last.to);
                    }
                    arcs.push_back({from, edge.label, numberOf[last.to]});
                }
            }
        }
        graph = graphOf(arcs);
    }
    return graph;
}

TEST(Minimal, OnACompositeBypassesRoundByRound) {
    const Budget budget;
    forEachSeed(5000, [&](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const Lts graph = randomGraph(random);
        const Lts actual = minimalComposite(graph, budget).lts;
        const Lts expected = minimalProcess(bypassedRoundByRound(graph), budget).lts;
        EXPECT_EQ(actual.size(), expected.size());
        EXPECT_EQ(minimalCompositeSize(graph, budget), expected.size());
        EXPECT_FALSE(difference(actual, expected, Relation::Strong, budget));
    });
}

TEST(Minimal, BypassesAHiddenChoiceOnlyInAComposite) {
    const Lts graph = graphOf({{0, a, 1}, {1, tau, 2}, {1, tau, 3}, {2, b, 0}, {3, c, 0}});
    EXPECT_EQ(minimalProcess(graph, Budget()).lts.size(), 4U);
    EXPECT_EQ(minimalComposite(graph, Budget()).lts.size(), 3U);
}

TEST(Minimal, CopesWithALongHiddenChainThatIsEnteredEverywhere) {
    constexpr State length = 50'000;
    std::vector<Arc> arcs{{length, b, 0}};
    for (State link = 1; link < length; ++link) {
        arcs.insert(arcs.end(), {{0, a, link}, {link, tau, link + 1}});
    }
    EXPECT_EQ(minimalComposite(graphOf(arcs), Budget()).lts.size(), 2U);
}

TEST(Deterministic, KeepsTheTracesWithOneEdgeForEachLabel) {
    const Budget budget;
    forEachSeed(1000, [&](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const Lts graph = randomGraph(random);
        const Lts result = deterministic(graph, budget).lts;
        EXPECT_FALSE(result.uses(tau));
        EXPECT_EQ(result.uses(errorMark), graph.uses(errorMark));
        for (State state = 0; state < result.size(); ++state) {
            EXPECT_EQ(std::ranges::adjacent_find(result.leaving(state), {}, &Edge::label), result.leaving(state).end());
        }
        if (!graph.uses(endMark) && !graph.uses(errorMark)) {
            EXPECT_FALSE(difference(graph, result, Relation::Trace, budget));
        }
    });
}

TEST(Deterministic, LetsErrorWinAndEndLose) {
    const Lts graph =
        graphOf({{0, a, 1}, {0, a, 2}, {0, b, 1}, {0, b, 3}, {0, c, 3}, {2, errorMark, 2}, {3, endMark, 3}});
    const Lts expected = graphOf({{0, a, 2}, {0, b, 1}, {0, c, 3}, {2, errorMark, 2}, {3, endMark, 3}});
    EXPECT_FALSE(difference(deterministic(graph, Budget()).lts, expected, Relation::Strong, Budget()));
}

TEST(Completed, SendsWhatIsMissingToErrorEvenFromEnd) {
    const std::vector<Label> alphabet{a};
    const Lts result = completed(graphOf({{0, a, 1}, {1, endMark, 1}}), alphabet, Budget());
    EXPECT_FALSE(difference(result, graphOf({{0, a, 1}, {1, a, 2}, {2, errorMark, 2}}), Relation::Strong, Budget()));
    EXPECT_EQ(completed(graphOf({{0, a, 0}}), alphabet, Budget()).size(), 1U);
}

} // namespace
} // namespace partialmodel::testing
