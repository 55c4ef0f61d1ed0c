#pragma once

#include "model/partial_model.hpp"

#include <partialmodel/check.hpp>

namespace partialmodel::verdict {

/// What a design lacks if it fails a possibility.
Counterexample neverHappens(const model::PartialModel& model, const model::Property& property, Design design);

/// A violation of the claim that it never happens, as a run that shows it happening.
Counterexample asExample(Counterexample violation);

/// Turns the result for the claim that something never happens into the result for its being possible. A violation
/// becomes the example, and a design that has none within a bound is not known to fail.
void turnRound(const model::PartialModel& model, const model::Property& property, Result& result);

} // namespace partialmodel::verdict
