#pragma once

#include "engine/walk/random_walk.hpp"

namespace partialmodel::verdict {

/// A violation that depends on few decisions widens to many designs. Random walks look for such violations in two ways:
/// in designs with fewer optional transitions, and without the transitions that some decisions guard.
class Generaliser {
public:
    explicit Generaliser(const engine::Context& context);

    /// The minimal design: each decision at the value that keeps the fewest transitions.
    const logic::Valuation& minimal() const { return minimal_; }
    /// Each decision at the end of its values that is further from the minimal design's.
    logic::Valuation opposite() const;

    /// A violation in the `open` design with the fewest transitions in which walks find one. `widened` is the trace's
    /// own set.
    std::optional<engine::Trace> inSmallerDesign(const engine::Trace& trace, logic::DesignSet widened,
                                                 logic::DesignSet open);
    /// A violation in the same design that avoids as many of these decisions as walks can find.
    std::optional<engine::Trace> avoiding(const engine::Trace& trace, const std::vector<logic::VariableId>& decisions);

private:
    /// The design of a walk, and the decisions whose transitions it leaves out.
    struct Setting {
        logic::Valuation design;
        std::vector<bool> avoided;
    };
    using Change = std::function<void(Setting&, logic::VariableId)>;

    std::optional<engine::Trace> search(const engine::Trace& trace, Setting setting, logic::DesignSet open,
                                        std::span<const logic::VariableId> decisions, const Change& change);

    engine::Context context_;
    const engine::Task& task_;
    logic::DesignSpace& space_;
    /// For each decision and value, counted from its lowest, the guarded transitions that can exist with it.
    std::vector<std::vector<std::size_t>> transitions_;
    logic::Valuation minimal_;
    std::optional<engine::RandomWalk> walks_;
};

} // namespace partialmodel::verdict
