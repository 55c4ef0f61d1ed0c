#pragma once

#include "encode/task.hpp"
#include "logic/scope.hpp"
#include "model/designs.hpp"

namespace partialmodel::api {

/// "Does some design violate this property?", prepared for a tool that only searches for a run.
struct Question {
    /// Throws `InputError` unless there is a design, and the options name one property that a single run refutes.
    /// The model and the budget must outlive the question.
    Question(const model::PartialModel& model, const CheckOptions& options, const Budget& budget);

    /// For `consistency`, which needs no run, the designs that fail, as a formula in a copy of the network's pool.
    std::optional<logic::Formula> inconsistency(logic::Formulas& formulas) const;

    const model::PartialModel& model;
    encode::Task task;
    /// Its `all` may be only an upper bound, so whatever is written must state the constraints too.
    model::Designs designs;
    logic::Scope scope;
};

} // namespace partialmodel::api
