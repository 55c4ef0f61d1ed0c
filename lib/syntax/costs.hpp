#pragma once

#include "syntax/conditions.hpp"

namespace partialmodel::syntax {

/// An expression as a sum of weighted conditions. Sums and multiples are taken apart, so their values are never listed.
/// A name that is nothing else may be an attribute of the features.
model::Cost costOf(const Expression& amount, Conditions& conditions);

/// Adds to the model's cost.
void declareCost(const CostDefinition& definition, Conditions& conditions);

} // namespace partialmodel::syntax
