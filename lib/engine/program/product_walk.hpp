#pragma once

#include "engine/program/graph_product.hpp"

namespace partialmodel::engine {

/// A breadth-first search of one design's product, which remembers the way to each state.
class ProductWalk {
public:
    using State = GraphProduct::State;
    using Step = GraphProduct::Step;
    using StepTest = std::function<bool(State from, const Step&)>;

    /// From the start, before the first step.
    ProductWalk(GraphProduct& product, const std::vector<Step>& starts);
    ProductWalk(GraphProduct& product, State from);

    /// Expands at most so many states, by the allowed steps. Returns true once it has taken one that is a goal, or has
    /// expanded a state in which a run can end badly if `wantsBadEnd`. It may throw `Interrupted`, and go on
    /// afterwards.
    bool proceed(std::size_t states, const StepTest& isAllowed, const StepTest& isGoal, bool wantsBadEnd = false);
    /// Goes on to a goal, which must be within reach.
    void reach(const StepTest& isAllowed, const StepTest& isGoal);
    bool isExhausted() const { return next_ == links_.size(); }
    /// Where it has stopped.
    State end() const { return links_.back().step.to; }
    /// Adds the way there. With `cutsLastChain`, only the first step of the last edge.
    void appendTo(model::Run& run, bool cutsLastChain = false);
    std::size_t bytes() const { return sizeof(Link) * links_.capacity() + isQueued_.bytes(); }

private:
    struct Link {
        Step step;
        std::uint32_t previous;
    };

    GraphProduct& product_;
    /// Null unless the first link is the state before the first step.
    const std::vector<Step>* starts_ = nullptr;
    std::vector<Link> links_;
    std::size_t next_ = 0;
    ProductMap<std::uint8_t> isQueued_;
};

} // namespace partialmodel::engine
