#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <partialmodel/model.hpp>

namespace partialmodel::fsp {

/// Reads all of `sources` as one FSP model, with the options' assumptions and formulas.
/// Throws `InputError` or `Interrupted`.
model::PartialModel load(model::Sources sources, const LoadOptions& options, const Budget& budget);

} // namespace partialmodel::fsp
