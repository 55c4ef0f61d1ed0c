#pragma once

#include "verdict/survey.hpp"

namespace partialmodel::session {

/// `verdict::survey`, and then the joint answer, the further counterexamples and the sets that a baseline needs.
verdict::Survey surveyWhole(const model::PartialModel& model, const CheckOptions& options, const Control& control,
                            const ResultListener& listener, verdict::Depth depth);

} // namespace partialmodel::session
