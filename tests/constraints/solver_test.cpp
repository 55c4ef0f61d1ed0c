#include "constraints/random_constraints.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include "constraints/reasons.hpp"
#include "constraints/repairing_solver.hpp"
#include "model/designs.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace partialmodel::testing {
namespace {

using logic::Literal;
using logic::Valuation;

model::PartialModel keeping(model::PartialModel model, const std::vector<std::size_t>& places) {
    const std::vector<model::Constraint> all = std::exchange(model.constraints, {});
    for (const std::size_t place : places) {
        model.constraints.push_back(all[place]);
    }
    return model;
}

/// `suffices` holds for the constraints at these places, and for no fewer of them.
void expectMinimal(const model::PartialModel& model, const std::vector<std::size_t>& places,
                   const std::function<bool(const std::vector<Valuation>&)>& suffices) {
    EXPECT_TRUE(suffices(listDesigns(keeping(model, places))));
    for (const std::size_t spared : places) {
        std::vector<std::size_t> fewer = places;
        std::erase(fewer, spared);
        EXPECT_FALSE(suffices(listDesigns(keeping(model, fewer))));
    }
}

TEST(RepairingSolver, AgreesWithTheLibraryWhileClausesAreAdded) {
    forEachSeed(100, [](std::uint64_t seed) {
        constexpr int variables = 25;
        std::mt19937_64 random(seed);
        const Budget budget;
        constraints::RepairingSolver solver(budget);
        const auto library = logic::makeSolver(SatSolver::CaDiCaL, logic::Workload::ManyEasyCalls, budget);
        while (solver.variableCount() < variables) {
            solver.newVariable();
            library->newVariable();
        }
        const auto draw = [&](std::size_t length) {
            std::vector<Literal> literals(length);
            std::ranges::generate(
                literals, [&] { return static_cast<int>(1 + random() % variables) * (random() % 2 == 0 ? 1 : -1); });
            return literals;
        };
        const auto isTrue = [&](Literal literal) { return solver.value(literal); };
        std::vector<std::vector<Literal>> clauses;
        for (int round = 0; round < 110; ++round) {
            solver.add(clauses.emplace_back(draw(random() % 40 == 0 ? 1 : 2 + random() % 3)));
            library->add(clauses.back());
            std::vector<Literal> assumptions = draw(random() % 6);
            const bool satisfiable = solver.solve(assumptions);
            ASSERT_EQ(satisfiable, library->solve(assumptions));
            if (satisfiable) {
                ASSERT_TRUE(std::ranges::all_of(assumptions, isTrue));
                ASSERT_TRUE(std::ranges::all_of(
                    clauses, [&](const auto& clause) { return std::ranges::any_of(clause, isTrue); }));
            } else {
                std::erase_if(assumptions, [&](Literal literal) { return !solver.needed(literal); });
                ASSERT_FALSE(library->solve(assumptions));
            }
        }
    });
}

TEST(DesignsInTheSolver, HaveTheValuesThatListingFinds) {
    forEachSeed(200, [](std::uint64_t seed) {
        const model::PartialModel model = randomConstraints(seed);
        const std::vector<Valuation> listed = listDesigns(model);
        const Budget budget;
        model::Designs designs(model, budget, model::Holder::Either, inSolver);
        ASSERT_EQ(designs.all == logic::noDesigns, listed.empty());
        std::vector<logic::ValueSet> values(model.decisions.size());
        logic::DesignSet projection = logic::noDesigns;
        for (const Valuation& design : listed) {
            ASSERT_TRUE(designs.space.contains(designs.all, design));
            projection = designs.space.either(projection, designs.alike(designs.space.only(design)));
            for (std::size_t id = 0; id < design.size(); ++id) {
                values[id].push_back({design[id], design[id]});
            }
        }
        std::ranges::transform(values, values.begin(), logic::unite);
        EXPECT_EQ(designs.possibleValues(), values);
        designs.tighten();
        EXPECT_EQ(designs.all, projection);
    });
}

TEST(Reasons, AClashAndAForcedValueNameNoConstraintToSpare) {
    forEachSeed(120, [](std::uint64_t seed) {
        const model::PartialModel model = randomConstraints(seed);
        const std::vector<logic::Formula> all = model::constraintsOf(model);
        const std::vector<Valuation> listed = listDesigns(model);
        const Budget budget;
        if (listed.empty()) {
            expectMinimal(model, constraints::minimalClash(model.network.formulas, all, budget),
                          [](const auto& designs) { return designs.empty(); });
            return;
        }
        const auto id = static_cast<logic::VariableId>(seed % model.decisions.size());
        const logic::ValueSet values = model::Designs(model, budget).possibleValues()[id];
        const auto fits = [&](const Valuation& design) { return logic::overlap(values, {design[id], design[id]}); };
        expectMinimal(model, constraints::minimalReason(model.network.formulas, all, id, values, budget),
                      [&](const auto& designs) { return std::ranges::all_of(designs, fits); });
    });
}

TEST(Reasons, TheImpliedConstraintsCanAllGoAndNoOtherCan) {
    forEachSeed(120, [](std::uint64_t seed) {
        const model::PartialModel model = randomConstraints(seed);
        const std::vector<Valuation> listed = listDesigns(model);
        if (listed.empty()) {
            return;
        }
        std::vector<std::size_t> kept(model.constraints.size());
        std::iota(kept.begin(), kept.end(), 0);
        constraints::findImplied(
            model.network.formulas, model::constraintsOf(model), std::vector(kept.size(), true),
            [&](std::size_t place) { EXPECT_EQ(std::erase(kept, place), 1U); }, Budget());
        expectMinimal(model, kept, [&](const auto& designs) { return designs == listed; });
    });
}

} // namespace
} // namespace partialmodel::testing
