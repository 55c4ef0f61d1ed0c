#pragma once

#include "model/network.hpp"
#include "support/budget.hpp"
#include "support/tuning.hpp"

/// The steps of a `Slice`. `seen` marks the actions that the property sees.
namespace partialmodel::engine {

/// Leaves the seen actions, the processes that can refuse them or fail on them, the actions that move those, and so
/// on. With `keepsErrors`, each step into ERROR is seen too. Marks the processes that it keeps.
std::vector<bool> keepCone(model::Network& network, const std::vector<bool>& seen, bool keepsErrors);

/// Drops each process that never refuses what one other process offers, and unmarks it.
void dropImplied(model::Network& network, std::vector<bool>& kept, const Budget& budget, const Tuning::Slicing& tuning);

/// Gives each location the transitions of those that private, unseen steps lead to, and drops these steps. Marks their
/// actions.
std::vector<bool> joinPrivateSteps(model::Network& network, const std::vector<bool>& seen, const Budget& budget,
                                   const Tuning::Slicing& tuning);

} // namespace partialmodel::engine
