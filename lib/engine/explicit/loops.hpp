#pragma once

#include "engine/explicit/exploration.hpp"

namespace partialmodel::engine {

/// In each of these designs, the state lies on a loop that violates the property. The sets are the search's inner ones.
struct BadLoop {
    DesignSet designs;
    /// Those that enter the loop's component within the task's bound.
    DesignSet withinBound;
    std::uint32_t state;
    /// For progress, the goal that is missed.
    const model::Progress::Goal* goal;
};

/// Examines the strongly connected components of a finished search, in all of its open designs.
std::vector<BadLoop> findBadLoops(const Task& task, Exploration& search, logic::DesignSpace& space);

/// For a task with `LoopConditions`: a loop of one design that meets them, from a state of the search.
std::pair<std::uint32_t, model::Run> findFairLoop(const Task& task, Exploration& search, logic::DesignSpace& space,
                                                  DesignSet design);

/// A run of one design to the loop's component, and round it. Sets all of the trace but its design.
Trace traceLoop(const Task& task, Exploration& search, logic::DesignSpace& space, const BadLoop& loop,
                DesignSet design);

} // namespace partialmodel::engine
