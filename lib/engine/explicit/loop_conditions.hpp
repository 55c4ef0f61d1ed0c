#pragma once

#include "engine/explicit/product.hpp"

namespace partialmodel::engine {

/// What a violating loop must satisfy besides the automaton: the formula's premises, and fairness to each thread.
/// Each is a Streett pair: a loop with a step that makes the request must have a step that responds.
class LoopConditions {
public:
    static bool applyTo(const Task& task) {
        return task.isFairToThreads() || (task.violation() != nullptr && !task.violation()->premises.empty());
    }

    LoopConditions(const Task& task, const Product& product, logic::DesignSpace& space);

    std::size_t size() const { return premises_.size() + threads_.size(); }
    /// Notes which threads can move in the state that the product has just expanded.
    void readState();
    /// The designs in which a step from that state does so.
    DesignSet requests(std::size_t pair, const Product::Step& step) const;
    DesignSet responds(std::size_t pair, const Product::Step& step) const;

private:
    const Product& product_;
    logic::DesignSpace& space_;
    /// It may be null.
    const program::Program* program_;
    bool isWeak_;
    std::span<const ltl::Premise> premises_;
    std::vector<model::ProcessId> threads_;
    /// By process.
    std::vector<DesignSet> canMove_;
};

} // namespace partialmodel::engine
