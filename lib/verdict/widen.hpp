#pragma once

#include "engine/replay.hpp"

namespace partialmodel::verdict {

using logic::DesignSet;

/// The designs in which a violation, or one much like it, happens too. It keeps the order of the shared actions, and
/// lets each process fill in its private steps as its design allows.
DesignSet widen(const engine::Task& task, const engine::Trace& trace, const engine::Violation& violation,
                logic::DesignSpace& space);

} // namespace partialmodel::verdict
