#pragma once

#include "certify/verify/vocabulary.hpp"

namespace partialmodel::proof {

/// What the rules for liveness need of the system's relation.
struct StateAndStep {
    const Subject& subject;
    Vocabulary& words;
    /// The variable for a position's action. Its last value is no action.
    logic::VariableId action;
    /// By action.
    const std::vector<Formula>& enabled;
};

/// That the state lies in the recurrent set of a fair run which violates a liveness property, and does not reach ERROR.
/// The recurrent set is the steps that the run takes for ever, or the state in which it stops. With a ranking, the
/// state is also one of least rank in that set. It overestimates. Throws `Refusal` if the ranking is not about this
/// model.
Formula violatesInTheLongRun(const StateAndStep& system, const model::Property& property, Fairness fairness,
                             const std::optional<Ranking>& ranking, const Budget& budget);

} // namespace partialmodel::proof
