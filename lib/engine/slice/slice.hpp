#pragma once

#include "engine/worker.hpp"

namespace partialmodel::engine {

/// The part of a network that decides whether ERROR, or some values of the fluents, can be reached. Processes and
/// actions keep their numbers. Those that are left out have no transitions.
///
/// It is made in passes. A pass keeps the cone of influence, drops the processes that another one implies, and joins
/// private steps to the step that follows them.
class Slice {
public:
    /// Whether the task asks only what can be reached.
    static bool suits(const Task& task);

    /// The task must outlive the slice.
    Slice(const Task& task, const Budget& budget, const Tuning::Slicing& tuning);

    const model::Network& network() const { return passes_.back().result; }
    /// A run of the task's plain network with the same actions, but for those that nothing sees.
    model::Run lift(model::Run run, const logic::Valuation& design) const;

private:
    struct Pass {
        model::Network result;
        std::vector<bool> keepsProcess;
        /// The private actions that were joined to later ones.
        std::vector<bool> joined;
    };

    const model::Network& original_;
    std::vector<Pass> passes_;
};

/// An engine that works on the task's slice, where that is much smaller than the network.
std::unique_ptr<Engine> makeSliced(const Context& context, const Worker::Factory& make);

} // namespace partialmodel::engine
