#pragma once

#include "engine/walker.hpp"

namespace partialmodel::verdict {

/// A violation that leans on few decisions widens to many designs. Random walks look for such violations in two ways:
/// in designs with fewer optional transitions, and without the transitions that some decisions guard.
class Leaning {
public:
    Leaning(const engine::Task& task, logic::DesignSpace& space);

    /// Each decision at the value that keeps the fewest transitions.
    const logic::Valuation& leanest() const { return leanest_; }
    /// Each decision at the end of its values that is further from the leanest.
    logic::Valuation opposite() const;

    /// A violation in the leanest of the `open` designs in which walks find one. `widened` is the trace's own set.
    std::optional<engine::Trace> inLeanerDesign(const engine::Trace& trace, logic::DesignSet widened,
                                                logic::DesignSet open);
    /// A violation in the same design that avoids as many of these decisions as walks can find.
    std::optional<engine::Trace> avoiding(const engine::Trace& trace, const std::vector<logic::VariableId>& decisions);

private:
    /// Where walks run.
    struct Ground {
        logic::Valuation design;
        std::vector<bool> avoided;
    };
    using Change = std::function<void(Ground&, logic::VariableId)>;

    std::optional<engine::Trace> search(const engine::Trace& trace, Ground ground, logic::DesignSet open,
                                        std::span<const logic::VariableId> decisions, const Change& change);

    const engine::Task& task_;
    logic::DesignSpace& space_;
    /// For each decision and value, counted from its lowest, the guarded transitions that can exist with it.
    std::vector<std::vector<std::size_t>> transitions_;
    logic::Valuation leanest_;
    std::optional<engine::Walker> walker_;
};

} // namespace partialmodel::verdict
