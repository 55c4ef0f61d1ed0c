#pragma once

#include "logic/solver.hpp"
#include "support/tuning.hpp"

namespace partialmodel::logic {

/// What `Solver` needs of a SAT library.
class Backend {
public:
    virtual ~Backend() = default;

    /// Makes the variables up to this one usable.
    virtual void declare(int lastVariable) = 0;
    virtual void add(std::span<const Literal> clause) = 0;
    /// Calls `poll` as often as the library allows, and lets through what that throws.
    virtual bool solve(std::span<const Literal> assumptions, const std::function<void()>& poll) = 0;
    virtual bool value(Literal literal) const = 0;
    virtual bool needed(Literal assumption) const = 0;
};

std::unique_ptr<Backend> makeCryptoMiniSat(Workload workload);
std::unique_ptr<Backend> makeCadical(Workload workload);

/// The libraries can go for seconds without polling on a large formula. A call on one runs on a thread of its own,
/// which the caller leaves behind at a deadline or a cancellation. That thread ends, and frees the backend, at its next
/// poll.
std::unique_ptr<Solver> makeSolver(std::shared_ptr<Backend> backend, const Budget& budget);

inline constexpr std::size_t clausesOfLargeFormula = usualTuning.solver.clausesOfLargeFormula;

} // namespace partialmodel::logic
