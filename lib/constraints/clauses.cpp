#include "constraints/clauses.hpp"

#include <algorithm>

namespace partialmodel::constraints {

bool normalise(std::vector<Literal>& clause) {
    std::ranges::sort(clause, {}, slotOf);
    clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
    return std::ranges::adjacent_find(clause, [](Literal a, Literal b) { return a == -b; }) == clause.end();
}

void Clauses::store(std::span<const Literal> clause) {
    sorted_.assign(clause.begin(), clause.end());
    if (normalise(sorted_)) {
        literals_.insert(literals_.end(), sorted_.begin(), sorted_.end());
        ends_.push_back(literals_.size());
    }
}

} // namespace partialmodel::constraints
