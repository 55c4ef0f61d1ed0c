#pragma once

#include "engine/engine.hpp"
#include "model/partial_model.hpp"

namespace partialmodel::verdict {

/// Replays a trace of the task's network, and tells it in the user's names.
Counterexample narrate(const model::PartialModel& model, const engine::Task& task, const engine::Trace& trace,
                       logic::DesignSpace& space);
/// The part of that for a network with a program.
Counterexample narrateProgram(const model::PartialModel& model, const engine::Task& task, const engine::Trace& trace,
                              logic::DesignSpace& space);

} // namespace partialmodel::verdict
