#pragma once

#include "model/partial_model.hpp"
#include "syntax/evaluator.hpp"

#include <set>

namespace partialmodel::fsp {

/// MTSA's maybe-transitions, as in `cancel? -> STOP`. Each is a decision, which is 1 in the designs that keep it.
///
/// Only lowering finds them, and it needs all decisions beforehand. So a model that has any is lowered twice.
struct MaybeTransitions {
    /// Those that the first pass has met.
    std::vector<model::Decision> decisions;
    std::set<std::string> names;
    bool areDeclared = false;
};

/// `a.P[2]` for the copy `a:P(2)`.
std::string nameOfCopy(const std::string& prefix, const std::string& process, const syntax::Scope& parameters);

/// The name of a maybe-transition's decision: the copy, the local process unless it is the process's own, any action
/// that leads from there to the state, and the action. `state` is such as `Q[1] after ask`.
std::string nameOfMaybe(const std::string& copy, const std::string& process, const std::string& state,
                        const std::string& action);

} // namespace partialmodel::fsp
