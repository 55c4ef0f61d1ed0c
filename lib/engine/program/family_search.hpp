#pragma once

#include "engine/engine.hpp"
#include "model/state_search.hpp"
#include "program/ample_sets.hpp"

namespace partialmodel::engine {

/// Finds the designs of a program that have a deadlock, or a fault, in one search of them all. It keeps no runs.
class FamilySearch {
public:
    FamilySearch(const Context& context, DesignSet designs);

    bool covers(DesignSet designs) const { return space_.includes(covered_, designs); }
    /// Gives up all other designs.
    void narrow(DesignSet designs);
    /// Expands at most so many states. It may throw `Interrupted`, and go on afterwards.
    void proceed(std::size_t states);

    bool finished() const { return search_.finished() || open_ == logic::noDesigns; }
    DesignSet failing() const { return failing_; }
    std::size_t explored() const { return search_.explored(); }
    std::size_t states() { return search_.store().size(); }
    std::size_t bytes() const { return search_.bytes(); }

private:
    void expand(std::uint32_t state);
    bool follow(std::span<const model::Successor> successors, std::uint32_t level);
    void fail(DesignSet designs);

    const Task& task_;
    logic::DesignSpace& space_;
    logic::Scope scope_;
    program::Machine machine_;
    std::optional<program::AmpleSets> ample_;
    model::StateSearch search_;
    /// As in "engine/program/packed_search.cpp".
    std::vector<std::uint32_t> levels_;
    DesignSet covered_;
    DesignSet open_;
    DesignSet failing_ = logic::noDesigns;
};

} // namespace partialmodel::engine
