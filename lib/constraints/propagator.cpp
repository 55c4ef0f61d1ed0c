#include "constraints/propagator.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::constraints {

void Propagator::update() {
    truth_.resize(slotOf(-clauses_.variableCount()) + 1);
    watches_.resize(truth_.size());
    reasons_.resize(truth_.size() / 2, noClause);
    const std::size_t known = states_.size();
    while (states_.size() < clauses_.size()) {
        states_.emplace_back();
        attach(static_cast<ClauseId>(states_.size() - 1));
    }
    budget_.tick(4 * (states_.size() - known));
}

void Propagator::attach(ClauseId clause) {
    Literal first = 0;
    for (const Literal literal : clauses_[clause]) {
        if (isTrue(-literal)) {
            continue;
        }
        if (first != 0) {
            states_[clause].watched = first ^ literal;
            watches_[slotOf(first)].push_back({clause, literal});
            watches_[slotOf(literal)].push_back({clause, first});
            return;
        }
        first = literal;
    }
    if (first == 0) {
        refuted_ = true;
    } else if (!isTrue(first)) {
        assign(first, clause);
        refuted_ = !propagate(trail_.size() - 1) || refuted_;
    }
}

void Propagator::assign(Literal literal, ClauseId reason) {
    truth_[slotOf(literal)] = 1;
    reasons_[std::abs(literal)] = reason;
    trail_.push_back(literal);
}

bool Propagator::assume(Literal literal) {
    conflict_ = noClause;
    if (!isOpen(literal)) {
        return isTrue(literal);
    }
    const std::size_t from = trail_.size();
    // Before the trail changes, so that an interruption leaves no literal half propagated.
    budget_.tick(std::exchange(work_, 0));
    assign(literal, noClause);
    return propagate(from);
}

bool Propagator::propagate(std::size_t from) {
    for (std::size_t next = from; next < trail_.size(); ++next) {
        if (!visitWatches(-trail_[next])) {
            return false;
        }
    }
    return true;
}

bool Propagator::visitWatches(Literal falsified) {
    std::vector<Watch>& watches = watches_[slotOf(falsified)];
    work_ += 1 + watches.size() / 2;
    for (std::size_t at = 0; at < watches.size(); ++at) {
        const auto [clause, blocker] = watches[at];
        if (isTrue(blocker) || !states_[clause].enabled) {
            continue;
        }
        const Literal other = states_[clause].watched ^ falsified;
        if (isTrue(other)) {
            watches[at].blocker = other;
            continue;
        }
        const std::span<const Literal> literals = clauses_[clause];
        const auto spare =
            std::ranges::find_if(literals, [&](Literal literal) { return literal != other && !isTrue(-literal); });
        if (spare != literals.end()) {
            states_[clause].watched = other ^ *spare;
            watches_[slotOf(*spare)].push_back({clause, other});
            watches[at--] = watches.back();
            watches.pop_back();
        } else if (isTrue(-other)) {
            conflict_ = clause;
            return false;
        } else {
            assign(other, clause);
        }
    }
    return true;
}

void Propagator::undo(std::size_t length) {
    for (; trail_.size() > length; trail_.pop_back()) {
        truth_[slotOf(trail_.back())] = 0;
    }
}

} // namespace partialmodel::constraints
