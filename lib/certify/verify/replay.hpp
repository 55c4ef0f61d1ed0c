#pragma once

#include "certify/verify/names.hpp"
#include "support/budget.hpp"

namespace partialmodel::proof {

/// Follows a trace, and returns the designs in which it violates the property, as a formula in `formulas`, which must
/// extend the model's with no more variables. Throws `Refusal` unless the trace's own design is among them.
///
/// Without a `fairness`, for a verdict that is not confirmed, nothing is asked of what follows a trace of liveness.
logic::Formula replay(const Subject& subject, const model::Property& property, const Trace& trace,
                      std::optional<Fairness> fairness, logic::Formulas& formulas, const Budget& budget);

/// The designs in which a process in this state has a transition on the action.
logic::Formula offers(const model::Process& process, model::StateId state, model::ActionId action,
                      logic::Formulas& formulas);

/// What a replay found out about a run that ends in a deadlock or in ERROR, in a network without priority.
struct Replayed {
    const std::vector<model::ActionId>& actions;
    /// The state of each process at the end. Some may be `errorState`.
    const std::vector<model::StateId>& last;
    /// The model's guards in the run's design.
    const logic::Evaluation& truth;
};

/// Designs that come to the same kind of end by the same shared actions, whatever private steps lie between them.
logic::Formula withOtherPrivateSteps(const Subject& subject, const Replayed& run, logic::Formulas& formulas,
                                     const Budget& budget);

} // namespace partialmodel::proof
