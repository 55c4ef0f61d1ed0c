#include "logic/backend.hpp"
#include "support/random_model.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace partialmodel::logic {
namespace {

using Clause = std::vector<Literal>;

constexpr int freeVariables = 10;

bool hasModel(const std::vector<Clause>& clauses, const Clause& assumptions) {
    for (unsigned bits = 0; bits < 1U << (freeVariables + 2U); bits += 4) {
        const auto isTrue = [&](Literal literal) { return ((bits >> std::abs(literal)) % 2 == 1) == (literal > 0); };
        if (std::ranges::all_of(assumptions, isTrue) &&
            std::ranges::all_of(clauses, [&](const Clause& clause) { return std::ranges::any_of(clause, isTrue); })) {
            return true;
        }
    }
    return false;
}

/// Clauses that are easy to satisfy, but enough for the solver to probe, and to move to a thread of its own.
void makeLarge(Solver& solver) {
    while (solver.clauseCount() < clausesOfLargeFormula) {
        std::vector<Literal> group(64);
        std::ranges::generate(group, [&] { return solver.newVariable(); });
        for (auto first = group.begin(); first != group.end(); ++first) {
            std::for_each(group.begin(), first, [&](Literal second) { solver.add({-*first, -second}); });
        }
    }
}

void compareWithTruthTable(Solver& solver, std::uint64_t seed, bool large) {
    std::mt19937_64 random(seed);
    const auto someLiterals = [&](std::size_t count) {
        Clause literals(count);
        std::ranges::generate(literals, [&] {
            return static_cast<Literal>(2 + random() % freeVariables) * (random() % 2 == 0 ? 1 : -1);
        });
        return literals;
    };
    for (int variable = 0; variable < freeVariables; ++variable) {
        solver.newVariable();
    }
    std::vector<Clause> clauses;
    for (int round = 0; round < 12; ++round) {
        for (int count = 0; count < 3; ++count) {
            solver.add(clauses.emplace_back(someLiterals(2 + random() % 2)));
        }
        if (large && round == 4) {
            makeLarge(solver);
        }
        Clause assumptions = someLiterals(random() % 4);
        const bool satisfiable = solver.solve(assumptions);
        ASSERT_EQ(satisfiable, hasModel(clauses, assumptions));
        if (satisfiable) {
            for (Literal variable = 2; variable < 2 + freeVariables; ++variable) {
                assumptions.push_back(solver.value(variable) ? variable : -variable);
            }
        } else {
            std::erase_if(assumptions, [&](Literal literal) { return !solver.needed(literal); });
        }
        ASSERT_EQ(satisfiable, hasModel(clauses, assumptions)) << "the model or the core is wrong";
    }
}

TEST(Solver, AgreesWithTheTruthTableAtAnySize) {
    const Budget budget;
    testing::forEachSeed(8, [&](std::uint64_t seed) {
        for (const SatSolver kind : {SatSolver::CryptoMiniSat, SatSolver::CaDiCaL}) {
            for (const Workload workload : {Workload::ManyEasyCalls, Workload::FewHardCalls, Workload::Structural}) {
                compareWithTruthTable(*makeSolver(kind, workload, budget), seed, seed % 2 == 0);
            }
        }
    });
}

} // namespace
} // namespace partialmodel::logic
