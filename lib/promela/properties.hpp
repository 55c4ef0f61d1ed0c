#pragma once

#include "promela/lowering.hpp"

namespace partialmodel::promela {

/// Gives the model `deadlock`, `safety`, the formulas, the claims and `progress`, under SPIN's meaning.
void addProperties(const Tree& tree, const LoadOptions& options, Lowering& lowering, model::PartialModel& model);

} // namespace partialmodel::promela
