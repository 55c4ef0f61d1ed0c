#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <partialmodel/export.hpp>

namespace partialmodel::exporting {

/// The decisions and Φ_M as a feature model with one configuration for each design. It keeps the tree of a UVL source.
Exported writeUvl(const model::PartialModel& model, const Budget& budget);

} // namespace partialmodel::exporting
