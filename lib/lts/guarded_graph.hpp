#pragma once

#include "logic/scope.hpp"
#include "lts/state_space.hpp"

namespace partialmodel::lts {

/// The state spaces of many designs in one graph: each edge carries the designs that have it. The sets are right for
/// the designs of the scope that reach the edge, and may hold anything else.
class GuardedGraph {
public:
    struct Edge {
        Label label;
        State to;
        logic::DesignSet designs;
    };
    /// Ascending states, each with the designs that can be in it.
    using Places = std::vector<std::pair<State, logic::DesignSet>>;

    explicit GuardedGraph(logic::Scope& scope) : scope_(scope) {}

    /// Adds the states of one design's state space, in their order. A `divergenceMark` becomes a `tau` loop.
    void add(const Lts& lts);
    /// Adds a network's state space, and returns where it starts. Its guards lie in `formulas`, which the scope
    /// reads. Throws `TooLarge`.
    Places add(const model::Network& network, logic::Formulas& formulas, Labels& labels);

    /// Ascending by label.
    std::span<const Edge> leaving(State state) const {
        return {edges_.data() + first_[state], edges_.data() + first_[state + 1]};
    }
    std::span<const Edge> leaving(State state, Label label) const;
    /// The designs in which the state has an edge with this label.
    logic::DesignSet offering(State state, Label label) const;

    /// Where one step with this label leads.
    Places after(const Places& places, Label label) const;
    /// Where any number of `tau` steps lead.
    Places afterTaus(const Places& places) const;

    logic::Scope& scope() const { return scope_; }
    logic::DesignSpace& space() const { return scope_.space(); }

private:
    State size() const { return static_cast<State>(first_.size() - 1); }
    void closeState();

    logic::Scope& scope_;
    std::vector<std::size_t> first_{0};
    std::vector<Edge> edges_;
};

} // namespace partialmodel::lts
