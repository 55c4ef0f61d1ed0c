#include "constraints/local_repair.hpp"

#include <algorithm>

namespace partialmodel::constraints {

void LocalRepair::update() {
    propagator_.update();
    solution_.resize(clauses_.variableCount() + 1);
    blamed_.resize(solution_.size());
    occurrences_.resize(2 * solution_.size());
    for (; indexed_ < clauses_.size(); ++indexed_) {
        for (const Literal literal : clauses_[indexed_]) {
            occurrences_[slotOf(literal)].push_back(indexed_);
        }
    }
}

LocalRepair::Outcome LocalRepair::attempt(std::span<const Literal> assumptions) {
    update();
    changes_.clear();
    core_.clear();
    const std::size_t root = propagator_.trail().size();
    try {
        const Outcome outcome = propagator_.refuted() ? Outcome::Refuted : search(assumptions, root);
        propagator_.undo(root);
        return outcome;
    } catch (const Interrupted&) {
        propagator_.undo(root);
        throw;
    }
}

LocalRepair::Outcome LocalRepair::search(std::span<const Literal> assumptions, std::size_t root) {
    for (const Literal literal : assumptions) {
        if (literal == -logic::trueLiteral) {
            core_ = {literal};
            return Outcome::Refuted;
        }
        if (literal != logic::trueLiteral && !propagator_.assume(literal)) {
            findCore(literal, root);
            return Outcome::Refuted;
        }
    }
    // A clause can be false only if it is new, or if it has lost a literal that was true.
    ClauseId fresh = satisfied_;
    for (std::size_t next = rootKept_; next < propagator_.trail().size() || fresh < clauses_.size();) {
        if (next == propagator_.trail().size()) {
            if (!mend(fresh++)) {
                return Outcome::Open;
            }
        } else if (const Literal literal = propagator_.trail()[next++]; !value(literal)) {
            changes_.push_back(literal);
            if (!std::ranges::all_of(occurrences_[slotOf(-literal)], [&](ClauseId clause) { return mend(clause); })) {
                return Outcome::Open;
            }
        }
    }
    return Outcome::Satisfied;
}

bool LocalRepair::mend(ClauseId clause) {
    const std::span<const Literal> literals = clauses_[clause];
    const auto holds = [&](Literal literal) {
        return propagator_.isTrue(literal) || (value(literal) && !propagator_.isTrue(-literal));
    };
    budget_.tick();
    if (!propagator_.isEnabled(clause) || std::ranges::any_of(literals, holds)) {
        return true;
    }
    // The last variables are the defined ones, and to change one of those breaks the least.
    const std::size_t before = propagator_.trail().size();
    for (auto literal = literals.rbegin(); literal != literals.rend(); ++literal) {
        if (propagator_.assume(*literal)) {
            return true;
        }
        propagator_.undo(before);
    }
    return false;
}

void LocalRepair::findCore(Literal failed, std::size_t root) {
    const std::vector<Literal>& trail = propagator_.trail();
    std::vector<Literal> marked;
    const auto blame = [&](std::span<const Literal> literals) {
        for (const Literal literal : literals) {
            blamed_[std::abs(literal)] = true;
            marked.push_back(literal);
        }
    };
    core_ = {failed};
    blame(propagator_.conflict() == Propagator::noClause ? core_ : clauses_[propagator_.conflict()]);
    for (std::size_t at = trail.size(); at-- > root;) {
        if (!blamed_[std::abs(trail[at])]) {
            continue;
        }
        if (const ClauseId reason = propagator_.reason(trail[at]); reason == Propagator::noClause) {
            core_.push_back(trail[at]);
        } else {
            blame(clauses_[reason]);
        }
    }
    for (const Literal literal : marked) {
        blamed_[std::abs(literal)] = false;
    }
    std::ranges::sort(core_);
}

void LocalRepair::keep() {
    for (const Literal literal : changes_) {
        solution_[std::abs(literal)] = literal > 0 ? 1 : 0;
    }
    satisfied_ = clauses_.size();
    rootKept_ = propagator_.trail().size();
}

void LocalRepair::keep(const std::function<bool(Literal)>& isTrue) {
    update();
    changes_.clear();
    for (Literal variable = logic::trueLiteral + 1; variable <= clauses_.variableCount(); ++variable) {
        if (const Literal literal = isTrue(variable) ? variable : -variable; !value(literal)) {
            changes_.push_back(literal);
        }
    }
    keep();
}

} // namespace partialmodel::constraints
