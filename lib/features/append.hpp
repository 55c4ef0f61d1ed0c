#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

namespace partialmodel::features {

/// The text of a model's only file, in UVL or DIMACS, with more clauses at its end. As in DIMACS, a literal is the
/// number of a decision from 1, and negative for its negation.
std::string withClauses(const model::PartialModel& model, const std::vector<std::vector<int>>& clauses,
                        const Budget& budget);

} // namespace partialmodel::features
