#pragma once

#include "constraints/clauses.hpp"
#include "support/budget.hpp"
#include "support/tuning.hpp"

namespace partialmodel::counting {

using constraints::ClauseId;
using constraints::Clauses;
using logic::Literal;

struct Simplified {
    Clauses clauses;
    /// For each variable, whether it was taken out. The others fix its value, so it does not count.
    std::vector<bool> eliminated;
};

/// Clauses with as many solutions, also under any assumption about the `observed` variables. It takes out the
/// backbone, equivalent variables, and variables that others define (Lagniez, Lonca and Marquis, IJCAI 2016).
/// The variables after `lastInput` must be defined by those up to it, and not be observed.
Simplified simplify(const Clauses& clauses, int lastInput, const std::vector<bool>& observed,
                    const Tuning::Counting& tuning, const Budget& budget);

} // namespace partialmodel::counting
