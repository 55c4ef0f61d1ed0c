#pragma once

#include "constraints/propagator.hpp"

namespace partialmodel::constraints {

/// Keeps one solution of the clauses, and tries to meet assumptions by changing it only where they break a clause.
///
/// A SAT solver assigns every variable in every call. The constraints of real design spaces are large and loose, so a
/// repair touches a few dozen, and settles nearly all calls. It never backtracks, and leaves the rest open.
class LocalRepair {
public:
    enum class Outcome { Satisfied, Refuted, Open };

    /// The arguments must outlive it. The clauses may grow between calls.
    LocalRepair(const Clauses& clauses, const Budget& budget)
        : clauses_(clauses), budget_(budget), propagator_(clauses, budget) {}

    /// Leaves the kept solution as it is.
    Outcome attempt(std::span<const Literal> assumptions);
    /// After `Satisfied`: keeps the repaired solution.
    void keep();
    /// Keeps a solution of all the clauses that was found elsewhere.
    void keep(const std::function<bool(Literal)>& isTrue);
    bool value(Literal literal) const { return (solution_[std::abs(literal)] != 0) == (literal > 0); }
    /// The literals that the last attempt, or the last solution from elsewhere, made true.
    const std::vector<Literal>& changes() const { return changes_; }
    /// After `Refuted`: assumptions that suffice for it, in ascending order.
    const std::vector<Literal>& core() const { return core_; }

    Propagator& propagator() { return propagator_; }

private:
    void update();
    Outcome search(std::span<const Literal> assumptions, std::size_t root);
    bool mend(ClauseId clause);
    void findCore(Literal failed, std::size_t root);

    const Clauses& clauses_;
    const Budget& budget_;
    Propagator propagator_;
    std::vector<std::vector<ClauseId>> occurrences_;
    ClauseId indexed_ = 0;
    std::vector<std::uint8_t> solution_{0, 1};
    /// The kept solution satisfies so many clauses, and so many literals of the root.
    ClauseId satisfied_ = 0;
    std::size_t rootKept_ = 0;
    std::vector<Literal> changes_;
    std::vector<Literal> core_;
    std::vector<bool> blamed_;
};

} // namespace partialmodel::constraints
