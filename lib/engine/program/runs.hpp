#pragma once

#include "engine/program/step_chains.hpp"
#include "model/state_store.hpp"

namespace partialmodel::engine {

/// The run along a path of stored states, which are given from the last to the first, in one design. From each it goes
/// to the furthest one that a chain reaches, which cuts out many detours. `ample` is that of the chains.
model::Run runAlong(const model::StateStore& path, program::Machine& machine, StepChains& chains,
                    const program::AmpleSets* ample);

/// Adds a step from a state that has a fault, in one design.
void appendFailingStep(model::Run& run, const program::Program& program, program::Machine& machine,
                       const model::Word* state);

} // namespace partialmodel::engine
