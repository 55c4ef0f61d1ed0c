#include "counting/elimination.hpp"

#include <algorithm>

namespace partialmodel::counting {

using constraints::slotOf;

Elimination::Elimination(std::vector<Clause>& clauses, int variables, const Tuning::Counting& tuning,
                         const Budget& budget)
    : clauses_(clauses), tuning_(tuning), budget_(budget), occurrences_(slotOf(-variables) + 1) {
    for (ClauseId clause = 0; clause < clauses.size(); ++clause) {
        index(clause);
    }
}

void Elimination::index(ClauseId clause) {
    for (const Literal literal : clauses_[clause]) {
        occurrences_[slotOf(literal)].push_back(clause);
    }
}

const std::vector<ClauseId>& Elimination::occurrences(Literal literal) {
    std::vector<ClauseId>& list = occurrences_[slotOf(literal)];
    budget_.tick(1 + list.size() / 4);
    std::erase_if(list, [&](ClauseId clause) { return clauses_[clause].empty(); });
    return list;
}

bool Elimination::isSubsumed(const Clause& clause) {
    const auto subsumes = [&](ClauseId other) {
        const Clause& part = clauses_[other];
        return !part.empty() && part.size() <= clause.size() && std::ranges::includes(clause, part, {}, slotOf, slotOf);
    };
    return std::ranges::any_of(clause, [&](Literal literal) {
        const std::vector<ClauseId>& others = occurrences_[slotOf(literal)];
        budget_.tick(std::min(others.size(), tuning_.mostSubsumers));
        return others.size() <= tuning_.mostSubsumers && std::ranges::any_of(others, subsumes);
    });
}

bool Elimination::tryToEliminate(Literal variable) {
    const std::vector<ClauseId>& positive = occurrences(variable);
    const std::vector<ClauseId>& negative = occurrences(-variable);
    if (positive.size() * negative.size() > tuning_.mostResolutions) {
        return false;
    }
    std::vector<Clause> resolvents;
    Clause resolvent;
    for (const ClauseId first : positive) {
        for (const ClauseId second : negative) {
            resolvent = clauses_[first];
            resolvent.insert(resolvent.end(), clauses_[second].begin(), clauses_[second].end());
            budget_.tick(2 * resolvent.size());
            std::erase_if(resolvent, [&](Literal literal) { return std::abs(literal) == variable; });
            if (!constraints::normalise(resolvent) || isSubsumed(resolvent)) {
                continue;
            }
            const std::size_t longest =
                std::max({tuning_.longestResolvent, clauses_[first].size(), clauses_[second].size()});
            if (resolvent.empty() || resolvent.size() > longest ||
                resolvents.size() == positive.size() + negative.size()) {
                return false;
            }
            resolvents.push_back(resolvent);
        }
    }
    for (const std::vector<ClauseId>* side : {&positive, &negative}) {
        for (const ClauseId clause : *side) {
            clauses_[clause].clear();
        }
    }
    for (Clause& clause : resolvents) {
        clauses_.push_back(std::move(clause));
        index(static_cast<ClauseId>(clauses_.size() - 1));
    }
    return true;
}

} // namespace partialmodel::counting
