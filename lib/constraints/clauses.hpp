#pragma once

#include "logic/cnf.hpp"

#include <cstdlib>

namespace partialmodel::constraints {

using logic::Literal;
using ClauseId = std::uint32_t;

/// A literal's place in a table that has both literals of each variable.
inline constexpr auto slotOf = [](Literal literal) {
    return 2 * static_cast<std::size_t>(std::abs(literal)) + (literal < 0 ? 1 : 0);
};

/// Clauses in one array. None mentions `logic::trueLiteral`, or a variable twice.
class Clauses final : public logic::ClauseSink {
public:
    ClauseId size() const { return static_cast<ClauseId>(ends_.size() - 1); }
    std::span<const Literal> operator[](ClauseId id) const {
        return {literals_.data() + ends_[id], literals_.data() + ends_[id + 1]};
    }
    void declare(int lastVariable) {
        while (variableCount() < lastVariable) {
            newVariable();
        }
    }

private:
    void store(std::span<const Literal> clause) override;

    std::vector<Literal> literals_;
    std::vector<std::size_t> ends_{0};
    std::vector<Literal> sorted_;
};

/// Sorts a clause by variable and drops its repeats. False if it has a literal and its negation.
bool normalise(std::vector<Literal>& clause);

} // namespace partialmodel::constraints
