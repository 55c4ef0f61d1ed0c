#pragma once

#include "model/partial_model.hpp"

namespace partialmodel::fsp {

/// Finishes a model that has decisions and no process. Its formulas become conditions on the design, and without any it
/// gets the property `consistency`, which asks only that there is a design. Throws `InputError` if one needs a run.
void finishWithoutBehaviour(model::PartialModel& model);

} // namespace partialmodel::fsp
