#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

namespace partialmodel::model {

/// The most transitions that `observeStates` may add.
inline constexpr std::size_t maxCopiedTransitions = 20'000'000;

/// Gives each fluent that has a `place` the actions that enter and leave it, so that it is a fluent like any other.
///
/// An action that enters a place from one state and leaves it from another does not tell. It is split into copies of
/// one name, and each of the process's transitions gets the copy for its target. The other participants take every
/// copy, and every property that names the action names them all, so the system has the same runs as before.
void observeStates(PartialModel& model, const Budget& budget);

} // namespace partialmodel::model
