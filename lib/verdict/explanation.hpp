#pragma once

#include "model/designs.hpp"

#include <partialmodel/check.hpp>

namespace partialmodel::verdict {

/// `failing` is exactly the designs that fail.
Explanation explain(const model::PartialModel& model, model::Designs& designs, logic::DesignSet failing);

/// A short expression over the decisions that is true in `holding` and false in `failing`, if there is one.
std::optional<std::string> findFix(const model::PartialModel& model, logic::DesignSpace& space,
                                   logic::DesignSet holding, logic::DesignSet failing);

} // namespace partialmodel::verdict
