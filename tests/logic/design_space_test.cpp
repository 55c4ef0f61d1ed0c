#include "logic/cover.hpp"
#include "logic/solver.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace partialmodel::logic {
namespace {

/// Four small variables, all their valuations, and random formulas over them.
struct Universe {
    explicit Universe(std::uint64_t seed) : random(seed) {
        for (const Interval domain : {Interval{0, 1}, Interval{-1, 2}, Interval{3, 5}, Interval{0, 1}}) {
            model.addDecision({}, domain);
        }
        valuations = testing::listDesigns(model);
    }

    Formula formula(int depth) {
        if (depth == 0) {
            const auto variable = static_cast<VariableId>(random() % 4);
            const int low = formulas.domains()[variable].low + static_cast<int>(random() % 3);
            return formulas.within(variable, {low, low + static_cast<int>(random() % 2)});
        }
        const Formula both = formulas.all(std::array{formula(depth - 1), !formula(depth - 1)});
        return random() % 2 == 0 ? both : !both;
    }

    std::mt19937_64 random;
    model::PartialModel model;
    Formulas& formulas = model.network.formulas;
    std::vector<Valuation> valuations;
    Budget budget;
};

TEST(DesignSpace, SetsCountsAndCoversMatchTruthTables) {
    testing::forEachSeed(300, [](std::uint64_t seed) {
        Universe universe(seed);
        const Formula property = universe.formula(3);
        const Formula care = universe.formula(2);
        DesignSpace space(universe.formulas, {2, 0, 3, 1}, universe.budget);
        const DesignSet inside = space.both(space.of(care), space.of(property));
        const DesignSet outside = space.minus(space.of(care), inside);
        const Cover found = cover(space, inside, outside, 100);
        std::size_t members = 0;
        for (const Valuation& values : universe.valuations) {
            const Evaluation truth(universe.formulas, values);
            const bool covered = std::ranges::any_of(
                found.cubes, [&](const Cube& cube) { return space.contains(designsOf(space, cube), values); });
            EXPECT_EQ(space.contains(inside, values), truth(care) && truth(property));
            EXPECT_TRUE(!truth(care) || covered == truth(property));
            members += space.contains(inside, values) ? 1 : 0;
        }
        EXPECT_EQ(count(space, inside), std::to_string(members));
        EXPECT_EQ(space.of(space.toFormula(inside, universe.formulas)), inside);

        std::vector<bool> spare = separatingVariables(space, inside, outside);
        spare.flip();
        const auto separates = [&] {
            return space.both(space.forget(inside, spare), space.forget(outside, spare)) == noDesigns;
        };
        EXPECT_TRUE(separates());
        for (std::size_t variable = 0; variable < spare.size(); ++variable) {
            if (!spare[variable]) {
                spare[variable] = true;
                EXPECT_FALSE(separates()) << "variable " << variable << " could be spared";
                spare[variable] = false;
            }
        }
    });
}

TEST(DesignSpace, CountsExactlyAtAnyDepth) {
    Formulas formulas;
    std::vector<Formula> equalities;
    for (VariableId variable = 0; variable < 100'000; ++variable) {
        formulas.addVariable({0, 1});
        if (variable >= 100) {
            equalities.push_back(formulas.same(formulas.equals(variable - 1, 1), formulas.equals(variable, 1)));
        }
    }
    const Budget budget;
    DesignSpace space(formulas, {}, budget);
    const DesignSet chain = space.of(formulas.all(equalities));
    EXPECT_EQ(count(space, space.minus(chain, space.only(Valuation(100'000)))), "1267650600228229401496703205375");
}

TEST(Translator, ClausesAgreeWithTheFormulaInBothSolvers) {
    testing::forEachSeed(60, [](std::uint64_t seed) {
        Universe universe(seed);
        const Formula given = universe.formula(2);
        const Formula asked = universe.formula(4);
        const auto solver = makeSolver(seed % 2 == 0 ? SatSolver::CryptoMiniSat : SatSolver::CaDiCaL,
                                       Workload::FewHardCalls, universe.budget);
        OrderEncoding variables(*solver, universe.formulas.domains());
        Translator translator(universe.formulas, *solver, [&](const Atom& atom) { return variables.literal(atom); });
        translator.require(given);
        const Literal literal = translator.equivalent(asked);
        for (const Valuation& values : universe.valuations) {
            const Evaluation truth(universe.formulas, values);
            std::vector<Literal> assumptions;
            for (VariableId variable = 0; variable < values.size(); ++variable) {
                assumptions.push_back(variables.atLeast(variable, values[variable]));
                assumptions.push_back(-variables.atLeast(variable, values[variable] + 1));
            }
            ASSERT_EQ(solver->solve(assumptions), truth(given));
            EXPECT_TRUE(!truth(given) || solver->value(literal) == truth(asked));
        }
    });
}

} // namespace
} // namespace partialmodel::logic
