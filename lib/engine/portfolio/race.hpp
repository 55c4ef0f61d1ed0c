#pragma once

#include "engine/cores.hpp"
#include "engine/worker.hpp"

namespace partialmodel::engine {

struct Racer {
    Worker* worker;
    /// A race ends without an answer when all of these have given up. The others can only find violations.
    bool essential = true;
    /// How long it leaves its turns to the others.
    Budget::Clock::duration lateBy{};
    const schedule::Row* row = nullptr;
};

/// The first answer that settles the question, or else the first racer's Unknown. At most one racer runs on each core,
/// for a `turn`, and with two or more cores the first racer has one to itself. They claim those cores.
/// Throws `std::logic_error` if two of them contradict each other.
Answer race(const std::vector<Racer>& racers, DesignSet designs, const Budget& budget, CoreLease& cores,
            Budget::Clock::duration turn);

} // namespace partialmodel::engine
