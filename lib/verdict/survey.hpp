#pragma once

#include "verdict/checker.hpp"

namespace partialmodel::verdict {

/// The results for a model, with the sets of designs behind them.
struct Survey {
    Results results;
    /// Owns the sets. Null if the model has no design, or if the call was stopped before that was known.
    std::unique_ptr<Checker> checker;
    /// For each result that has an explanation, exactly the designs that fail.
    std::vector<DesignSet> failing;
};

/// Takes the place of `Checker::runAll` on the properties that the options select.
struct Delegation {
    std::vector<const model::Property*> properties;
    std::function<void(Checker&, const Checker::Listener&)> run;
};

/// Checks the properties that the options select. The model must outlive the survey.
Survey survey(const model::PartialModel& model, const CheckOptions& options, const Control& control,
              const ResultListener& listener, Depth depth, const Delegation* delegation = nullptr);

} // namespace partialmodel::verdict
