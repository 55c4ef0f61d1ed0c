#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"
#include "support/tuning.hpp"

#include <partialmodel/lts.hpp>

namespace partialmodel::api {

/// Compares one design of each model.
Comparison compareOneDesign(const model::PartialModel& first, const model::PartialModel& second,
                            const std::array<logic::Valuation, 2>& designs, const CompareOptions& options,
                            const Budget& budget);

DesignComparison compareAllDesigns(const model::PartialModel& first, const model::PartialModel& second,
                                   const CompareOptions& options, const Budget& budget,
                                   const Tuning::Comparing& tuning = usualTuning.comparing);

} // namespace partialmodel::api
