#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

namespace partialmodel::exporting {

/// The state space of the model's only design.
std::string writeAut(const model::PartialModel& model, const Budget& budget);

} // namespace partialmodel::exporting
