#pragma once

#include "report/selection.hpp"
#include "session/prices.hpp"

#include <partialmodel/report.hpp>

namespace partialmodel::page {

/// The cost that the options give or the model has, or nothing. Throws `InputError` or `Interrupted`.
std::optional<session::Prices> pricesOf(const model::PartialModel& model, model::Designs& designs,
                                        const ReportOptions& wanted);

/// The designs in which a result's run can happen: its counterexample or, for a possibility, its example. Nothing if
/// it has no run, or if that takes long to find.
std::optional<logic::DesignSet> designsOfRun(const model::PartialModel& model, model::Designs& designs,
                                             const Result& result, logic::DesignSet failing);

/// For a page that holds too few decisions to find the cheapest design itself. Nothing if that takes long.
std::optional<Choice> cheapestAtOnce(const model::PartialModel& model, verdict::Survey& survey,
                                     const session::Prices& prices);

} // namespace partialmodel::page
