#include "constraints/random_constraints.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include "model/designs.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace partialmodel::testing {
namespace {

using logic::Formula;

/// For odd seeds, thresholds so low that small models meet what only large ones do.
Tuning::Constraints tuningFor(std::uint64_t seed) {
    Tuning::Constraints tuning = inSolver;
    if (seed % 2 == 1) {
        tuning.counting = {.propagationsPerPass = seed % 50,
                           .longestClause = 2,
                           .partLength = 2,
                           .smallestDecomposed = 2,
                           .mostCountedNeighbours = 3,
                           .firstTurn = 2,
                           .conflictHalfLife = 2,
                           .mostVisits = seed % 4 == 1 ? 0 : 1e6};
    }
    return tuning;
}

/// Decisions of 0 or 1, to which a test adds constraints and one condition.
struct Switches {
    explicit Switches(std::size_t count) {
        while (on.size() < count) {
            on.push_back(formulas.equals(model.addDecision({"D" + std::to_string(on.size())}, {0, 1}), 1));
        }
    }

    void expectTheDiagramsCounts(Formula condition, const Tuning::Constraints& tuning = inSolver) {
        model.properties.push_back({"P", model::Consistency{{{condition}}}});
        const Budget budget;
        model::Designs diagram(model, budget);
        model::Designs solver(model, budget, model::Holder::Either, tuning);
        EXPECT_EQ(solver.count(), diagram.count());
        EXPECT_EQ(solver.count(solver.space.of(condition)), diagram.count(diagram.space.of(condition)));
    }

    model::PartialModel model;
    logic::Formulas& formulas = model.network.formulas;
    std::vector<Formula> on;
};

TEST(Counter, AgreesWithListing) {
    forEachSeed(400, [](std::uint64_t seed) {
        const model::PartialModel model = randomConstraints(seed);
        const Formula condition = model.properties[0].as<model::Consistency>()->conditions[0].holds;
        const std::vector<logic::Valuation> listed = listDesigns(model);
        const Budget budget;
        model::Designs designs(model, budget, model::Holder::Either, tuningFor(seed));
        const logic::DesignSet set = designs.space.of(condition);
        const auto inSet = [&](const logic::Valuation& design) { return designs.space.contains(set, design); };
        EXPECT_EQ(designs.count(), std::to_string(listed.size()));
        EXPECT_EQ(designs.count(set), std::to_string(std::ranges::count_if(listed, inSet)));
    });
}

TEST(Counter, AgreesWithTheDiagramOnModelsTooLargeToList) {
    forEachSeed(40, [](std::uint64_t seed) {
        constexpr std::size_t reach = 9;
        std::mt19937_64 random(seed);
        Switches switches(70);
        const auto near = [&](std::size_t first) {
            const Formula on = switches.on[first + random() % reach];
            return random() % 3 == 0 ? on : !on;
        };
        for (std::size_t count = 40 + random() % 120; count > 0; --count) {
            const std::size_t first = random() % (switches.on.size() - reach);
            std::vector<Formula> ways(2 + random() % 3);
            std::ranges::generate(ways, [&] { return near(first); });
            const Formula some = switches.formulas.any(ways);
            switches.model.constraints.push_back(
                {random() % 8 == 0 ? switches.formulas.same(near(first), some) : some});
        }
        const Formula early = near(0);
        switches.expectTheDiagramsCounts(switches.formulas.same(early, near(40)), tuningFor(seed));
    });
}

TEST(Counter, CompilesASetWithVeryManyPathsAlongWithTheConstraints) {
    Switches switches(60);
    Formula parity = logic::never;
    for (std::size_t at = 0; at + 1 < switches.on.size(); ++at) {
        switches.model.constraints.push_back({switches.formulas.either(switches.on[at], switches.on[at + 1])});
        parity = switches.formulas.same(parity, switches.on[at]);
    }
    switches.expectTheDiagramsCounts(parity);
}

TEST(Counter, GivesWayToADiagramWhereItWouldTakeLong) {
    Switches switches(40);
    for (std::size_t at = 0; at + 1 < switches.on.size(); ++at) {
        switches.model.constraints.push_back({switches.formulas.either(switches.on[at], switches.on[at + 1])});
    }
    const Budget budget;
    model::Designs designs(switches.model, budget, model::Holder::Either,
                           {.workForDiagramOfFeatures = 0, .workForUsualCount = 0});
    // The Fibonacci number F(42).
    EXPECT_EQ(designs.count(), "267914296");
    EXPECT_TRUE(designs.spareDiagram());
}

TEST(Counter, TakesALongChainAndALongClause) {
    Switches switches(3000);
    for (std::size_t at = 0; at + 1 < switches.on.size() / 2; ++at) {
        switches.model.constraints.push_back({switches.formulas.either(switches.on[at], switches.on[at + 1])});
    }
    switches.model.constraints.push_back({switches.formulas.any(std::span(switches.on).last(1500))});
    switches.expectTheDiagramsCounts(switches.on[700]);
}

} // namespace
} // namespace partialmodel::testing
