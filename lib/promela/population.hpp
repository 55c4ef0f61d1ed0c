#pragma once

#include "model/program/program.hpp"
#include "promela/flow.hpp"

namespace partialmodel::promela {

/// The processes that a program has room for. Those of one proctype go in the reverse order of their starts, so each
/// proctype has a stack of slots, and the active processes take the first.
struct Population {
    struct Kind {
        std::size_t active = 0;
        std::size_t slots = 0;
        bool isRun = false;
        /// Whether the text gives no bound, because a `run` is in a loop or is recursive.
        bool isUnbounded = false;
    };
    /// By proctype.
    std::vector<Kind> kinds;
    /// Whether a process that has ended takes a last step, and is gone. It is left out where nothing can tell.
    bool hasDeaths = false;
};

/// `system` is one more proctype to start, or empty.
Population populationOf(const Tree& tree, const std::vector<Flow>& flows, const std::string& system);

/// Sets the slots of the unbounded kinds, from random runs of the programs that `lower` makes. A search that still
/// needs more says so. Throws `InputError` if a run passes the limit on processes.
void sizeByRuns(Population& population, const std::function<program::Program()>& lower,
                const model::PartialModel& model, const Budget& budget);

} // namespace partialmodel::promela
