#pragma once

#include "counting/simplify.hpp"

namespace partialmodel::counting {

using Clause = std::vector<Literal>;

/// Takes variables out of clauses by resolution, where that makes the clauses no more in number.
class Elimination {
public:
    Elimination(std::vector<Clause>& clauses, int variables, const Tuning::Counting& tuning, const Budget& budget);

    /// Whether the variable is now gone. The clauses that it had are left empty.
    bool tryToEliminate(Literal variable);

private:
    const std::vector<ClauseId>& occurrences(Literal literal);
    void index(ClauseId clause);
    bool isSubsumed(const Clause& clause);

    std::vector<Clause>& clauses_;
    const Tuning::Counting& tuning_;
    const Budget& budget_;
    std::vector<std::vector<ClauseId>> occurrences_;
};

} // namespace partialmodel::counting
