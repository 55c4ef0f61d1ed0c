#pragma once

#include "engine/engine.hpp"
#include "model/simulator.hpp"

namespace partialmodel::engine {

/// A trace that the simulator has followed, and why it is a violation.
struct Violation {
    enum class Ending {
        /// Whatever follows, the formula is false.
        BadPrefix,
        Error,
        /// Nothing can move.
        Stop,
        /// Some processes block each other for ever. Others may run on, but not with what the property needs.
        Frozen,
        Loop,
    };

    Ending ending = Ending::Stop;
    model::GlobalState start;
    model::GlobalState last;
    /// For `Stop` and `Frozen`: the processes that can never move again.
    std::vector<bool> frozen;
    /// For progress: a goal that is missed.
    const model::Progress::Goal* goal = nullptr;
    /// The designs in which these actions, from the same fluents, violate the formula.
    DesignSet formulaFailsIn = logic::allDesigns;
};

/// Null unless the design allows the run, and the run violates the property. That a loop lies in a terminal set, as
/// fair choice asks, cannot be seen from the loop alone, and is taken on trust.
std::optional<Violation> replay(const Task& task, const Trace& trace, logic::DesignSpace& space);
/// The same with a simulator of the task's network, which it starts anew and leaves at the end of the run.
std::optional<Violation> replay(const Task& task, const Trace& trace, model::Simulator& simulator);

} // namespace partialmodel::engine
