#pragma once

#include "engine/replay.hpp"

namespace partialmodel::verdict {

using logic::DesignSet;

/// The designs in which a violation, or one much like it, happens too. It keeps the order of the shared actions, and
/// lets each process fill in its private steps as its design allows.
/// The simulator is one of the task's network, with the trace's design.
DesignSet widen(const engine::Context& context, const engine::Trace& trace, const engine::Violation& violation,
                model::Simulator& simulator);

/// The designs in which a violation happens step for step.
DesignSet designsWithRun(const engine::Context& context, const engine::Trace& trace);

} // namespace partialmodel::verdict
