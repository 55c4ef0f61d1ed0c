#pragma once

#include "engine/walker.hpp"

namespace partialmodel::verdict {

/// A violation that leans on few decisions widens to many designs. Such violations come from lean designs, those with
/// the fewest optional transitions.
class Leaning {
public:
    Leaning(const engine::Task& task, logic::DesignSpace& space);

    /// Each decision at the value that keeps the fewest transitions.
    const logic::Valuation& leanest() const { return leanest_; }

    /// A violation in a design that is as much leaner than the trace's as random walks can find. The trace must remain
    /// a violation whatever the decisions outside `used` are.
    std::optional<engine::Trace> leanerThan(const engine::Trace& trace, const std::vector<bool>& used);

private:
    void lower(std::span<const logic::VariableId> decisions, logic::Valuation& design, std::size_t steps,
               std::optional<engine::Trace>& best);

    const engine::Task& task_;
    logic::DesignSpace& space_;
    /// For each decision and value, counted from its lowest, the guarded transitions that can exist with it.
    std::vector<std::vector<std::size_t>> transitions_;
    logic::Valuation leanest_;
    std::optional<engine::Walker> walker_;
    int failuresLeft_ = 0;
};

} // namespace partialmodel::verdict
