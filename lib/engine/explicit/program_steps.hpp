#pragma once

#include "engine/engine.hpp"
#include "model/state_store.hpp"
#include "program/ample_sets.hpp"

namespace partialmodel::engine {

/// The steps of a program that the search for a formula's violations takes. A state is reduced in the same way each
/// time, whatever the designs and the automaton's state, so all passes see one graph.
class ProgramSteps {
public:
    ProgramSteps(const Task& task, program::Machine& machine, bool anyOrder, const Budget& budget);

    std::span<const model::Successor> expand(const model::Word* state, DesignSet designs);
    /// Whether the last expansion has only the ample steps of one process.
    bool isReduced() const { return isReduced_; }
    std::size_t bytes() const { return store_.bytes() + sizeof(Known) * known_.capacity(); }

private:
    /// Levels rule out a cycle of ample steps, as in "engine/program/packed_search.cpp".
    struct Known {
        std::uint32_t level = 0;
        std::optional<bool> isAmple;
    };

    bool mayTakeAlone(const model::Word* state, program::ProcessId process, std::size_t successors);

    program::Machine& machine_;
    std::optional<program::AmpleSets> ample_;
    /// The sources and the targets of ample steps.
    model::StateStore store_;
    std::vector<Known> known_;
    bool isReduced_ = false;
};

} // namespace partialmodel::engine
