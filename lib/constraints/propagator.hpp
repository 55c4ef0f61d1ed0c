#pragma once

#include "constraints/clauses.hpp"
#include "support/budget.hpp"

namespace partialmodel::constraints {

/// Unit propagation with two watched literals. What the clauses imply without any assumption is called the root.
class Propagator {
public:
    static constexpr ClauseId noClause = ~ClauseId{0};

    /// The arguments must outlive it.
    Propagator(const Clauses& clauses, const Budget& budget) : clauses_(clauses), budget_(budget) { update(); }

    /// Takes in the clauses and variables that were added since. Call it at the root only.
    void update();
    /// Whether propagation at the root met a conflict.
    bool refuted() const { return refuted_; }

    bool isTrue(Literal literal) const { return truth_[slotOf(literal)] != 0; }
    bool isOpen(Literal literal) const { return !isTrue(literal) && !isTrue(-literal); }
    /// Makes a literal true and propagates. After a conflict it returns false, and the caller must `undo`.
    bool assume(Literal literal);
    const std::vector<Literal>& trail() const { return trail_; }
    /// Goes back to a trail of this length.
    void undo(std::size_t length);

    /// The clause that implied a true literal, or `noClause` for an assumption.
    ClauseId reason(Literal literal) const { return reasons_[std::abs(literal)]; }
    /// The clause that the last conflict made false, or `noClause` if the assumed literal was false already.
    ClauseId conflict() const { return conflict_; }

    /// A disabled clause implies nothing. Switch it at the root, which does not change by that.
    void enable(ClauseId clause, bool enabled) { states_[clause].enabled = enabled; }
    bool isEnabled(ClauseId clause) const { return states_[clause].enabled; }

private:
    struct Watch {
        ClauseId clause;
        /// Another literal of the clause. If it is true, the clause need not be read.
        Literal blocker;
    };
    struct State {
        /// The exclusive or of the two watched literals, from which either gives the other.
        Literal watched = 0;
        bool enabled = true;
    };

    void attach(ClauseId clause);
    void assign(Literal literal, ClauseId reason);
    bool propagate(std::size_t from);
    bool visitWatches(Literal falsified);

    const Clauses& clauses_;
    const Budget& budget_;
    std::vector<std::uint8_t> truth_;
    std::vector<ClauseId> reasons_;
    std::vector<std::vector<Watch>> watches_;
    std::vector<State> states_;
    std::vector<Literal> trail_;
    ClauseId conflict_ = noClause;
    bool refuted_ = false;
    std::size_t work_ = 0;
};

} // namespace partialmodel::constraints
