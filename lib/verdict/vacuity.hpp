#pragma once

#include "engine/engine.hpp"
#include "model/designs.hpp"

namespace partialmodel::verdict {

/// The implications of a formula whose left side is proved never to hold, in any design. `network` is the task's own,
/// without observers.
std::vector<model::Location> findVacuous(const model::Network& network, const engine::Context& context,
                                         model::Designs& designs);

} // namespace partialmodel::verdict
