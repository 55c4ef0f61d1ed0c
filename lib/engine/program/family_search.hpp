#pragma once

#include "engine/engine.hpp"
#include "engine/program/step_chains.hpp"
#include "engine/program/table_review.hpp"
#include "program/ample_sets.hpp"

namespace partialmodel::engine {

/// Finds the designs of a program that have a deadlock, or a fault, in one search of them all. It keeps no runs.
///
/// Each state has the designs that reach it, and passes them on again when they grow. It sweeps through the states in
/// the order of their discovery, so that what reaches a state by many ways is mostly passed on once.
class FamilySearch {
public:
    FamilySearch(const Context& context, DesignSet designs);

    bool covers(DesignSet designs) const { return space_.includes(covered_, designs); }
    /// Gives up all other designs.
    void narrow(DesignSet designs);
    /// Visits at most so many states. It may throw `Interrupted`, and go on afterwards.
    void proceed(std::size_t states);
    bool finished() const { return (hasStarted_ && waiting_ == 0) || open_ == logic::noDesigns; }
    DesignSet failing() const { return failing_; }
    std::size_t explored() const { return explored_; }
    std::size_t states() const { return store_.size(); }
    std::size_t bytes() const {
        return store_.bytes() + sizeof(Node) * nodes_.capacity() + sizeof(Edge) * edges_.size();
    }

private:
    struct Node {
        DesignSet reached = logic::noDesigns;
        /// Its steps in all designs, once it has been expanded. An edge to `last` ends them.
        std::uint32_t firstEdge = program::none;
        /// As in "engine/program/packed_search.cpp".
        std::uint32_t level : 31 = 0;
        std::uint32_t isWaiting : 1 = 0;
    };
    struct Edge {
        std::uint32_t to;
        /// On the last edge, the designs that fail in the state.
        DesignSet designs;
    };
    static constexpr std::uint32_t last = program::none;
    /// The target of a step that meets the limit on processes.
    static constexpr std::uint32_t pastLimit = last - 1;

    void start();
    void arrive(std::uint32_t state, DesignSet designs);
    void expand(std::uint32_t state);

    bool addEdges(std::span<const model::Successor> successors, std::uint32_t level);
    void passOn(std::uint32_t state, DesignSet designs);

    const Task& task_;
    logic::DesignSpace& space_;
    logic::Scope scope_;
    program::Machine machine_;
    std::optional<program::AmpleSets> ample_;
    StepChains chains_;
    TableReview review_;
    model::StateStore store_;
    std::vector<Node> nodes_;
    std::deque<Edge> edges_;

    std::vector<std::uint64_t> hashes_;
    program::FaultId limit_ = program::none;
    bool hasStarted_ = false;
    std::size_t waiting_ = 0;
    std::size_t explored_ = 0;
    std::uint32_t cursor_ = 0;
    DesignSet covered_;
    DesignSet open_;
    DesignSet failing_ = logic::noDesigns;
};

} // namespace partialmodel::engine
