#pragma once

#include "logic/cnf.hpp"
#include "support/budget.hpp"

#include <partialmodel/options.hpp>

#include <memory>

namespace partialmodel::logic {

/// An incremental SAT solver. It has no third answer: running out of budget throws `Interrupted`.
class Solver : public ClauseSink {
public:
    virtual bool solve(std::span<const Literal> assumptions) = 0;
    bool solve(std::initializer_list<Literal> assumptions) {
        return solve(std::span(assumptions.begin(), assumptions.size()));
    }
    /// After a true answer, for a variable that existed then.
    virtual bool value(Literal literal) const = 0;
    /// After a false answer: whether this assumption was needed for it.
    virtual bool needed(Literal assumption) const = 0;
};

/// Simplifying the clauses pays only where single calls are hard.
enum class Workload {
    ManyEasyCalls,
    FewHardCalls,
    /// Large, shallow formulas that follow the shape of a network.
    Structural,
};

/// The budget must outlive the solver.
std::unique_ptr<Solver> makeSolver(SatSolver kind, Workload workload, const Budget& budget);

} // namespace partialmodel::logic
