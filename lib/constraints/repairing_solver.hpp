#pragma once

#include "constraints/local_repair.hpp"
#include "logic/solver.hpp"

namespace partialmodel::constraints {

/// A SAT solver for very many easy calls. It tries a `LocalRepair` first, and gives a SAT library what that leaves
/// open.
class RepairingSolver final : public logic::Solver {
public:
    /// The budget must outlive the solver.
    explicit RepairingSolver(const Budget& budget) : budget_(budget), repair_(clauses_, budget) {}

    using Solver::solve;
    bool solve(std::span<const Literal> assumptions) override;
    bool value(Literal literal) const override { return repair_.value(literal); }
    bool needed(Literal assumption) const override;

    /// The literals that hold in every solution, among the variables up to `lastVariable`. There must be a solution.
    std::vector<Literal> backbone(int lastVariable);

private:
    void store(std::span<const Literal> clause) override { clauses_.add(clause); }
    bool solveInFull(std::span<const Literal> assumptions);

    const Budget& budget_;
    Clauses clauses_;
    LocalRepair repair_;
    std::unique_ptr<logic::Solver> library_;
    ClauseId passedOn_ = 0;
    std::vector<Literal> core_;
};

/// A part of `candidates` that has no solution together with `given`, with none to spare. The whole must have none.
/// Earlier candidates are kept in preference to later ones.
std::vector<Literal> minimalCore(logic::Solver& solver, std::span<const Literal> given,
                                 std::vector<Literal> candidates);

} // namespace partialmodel::constraints
