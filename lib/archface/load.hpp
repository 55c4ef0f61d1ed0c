#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <partialmodel/model.hpp>

namespace partialmodel::archface {

/// Reads all of `sources` as one Archface-U model, with the options' assumptions and formulas.
/// Throws `InputError` or `Interrupted`.
model::PartialModel load(model::Sources sources, const LoadOptions& options, const Budget& budget);

} // namespace partialmodel::archface
