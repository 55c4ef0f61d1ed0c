#pragma once

#include "model/partial_model.hpp"

#include <partialmodel/control.hpp>

namespace partialmodel::verdict {

/// Turns the warnings about indices that leave their range into notes, if it proves that no design gets that far.
void clearUnreachableOverflows(model::PartialModel& model, const Control& control);

} // namespace partialmodel::verdict
