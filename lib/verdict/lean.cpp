#include "verdict/lean.hpp"

#include <algorithm>
#include <map>

namespace partialmodel::verdict {

using logic::VariableId;

Leaning::Leaning(const engine::Task& task, logic::DesignSpace& space)
    : task_(task), space_(space), transitions_(space.order().size()) {
    constexpr std::int64_t mostValues = 256;
    constexpr std::size_t widestGuard = 8;
    std::map<logic::Formula, std::size_t> uses;
    for (const model::Process& process : task.network().processes) {
        for (const model::Transition& transition : process.transitions) {
            if (transition.guard != logic::always) {
                ++uses[transition.guard];
            }
        }
    }
    for (const auto& [guard, count] : uses) {
        const std::vector<VariableId> decisions = task.network().formulas.support(guard);
        for (const VariableId decision : decisions) {
            const logic::Interval domain = space.domain(decision);
            if (domain.size() > mostValues || decisions.size() > widestGuard) {
                continue;
            }
            transitions_[decision].resize(domain.size());
            for (int offset = 0; offset < domain.size(); ++offset) {
                const logic::DesignSet value = space.within(decision, {domain.low + offset, domain.low + offset});
                transitions_[decision][offset] += space.both(space.of(guard), value) != logic::noDesigns ? count : 0;
            }
        }
    }
    for (VariableId decision = 0; decision < transitions_.size(); ++decision) {
        const std::vector<std::size_t>& counts = transitions_[decision];
        leanest_.push_back(space.domain(decision).low +
                           static_cast<int>(std::ranges::min_element(counts) - counts.begin()));
    }
}

std::optional<engine::Trace> Leaning::leanerThan(const engine::Trace& trace, const std::vector<bool>& used) {
    if (!walker_) {
        walker_.emplace(task_, space_);
    }
    if (!walker_->suitsTask()) {
        return std::nullopt;
    }
    logic::Valuation design = trace.design;
    std::vector<VariableId> heavy;
    for (VariableId decision = 0; decision < design.size(); ++decision) {
        const std::vector<std::size_t>& counts = transitions_[decision];
        if (!used[decision]) {
            design[decision] = leanest_[decision];
        } else if (!counts.empty() &&
                   counts[design[decision] - space_.domain(decision).low] > std::ranges::min(counts)) {
            heavy.push_back(decision);
        }
    }
    // Without its shortcuts, a design may need many more steps to fail.
    const std::size_t steps = 12 * (trace.run.size() + task_.network().processes.size()) + 200;
    std::optional<engine::Trace> best;
    failuresLeft_ = 48;
    lower(heavy, design, steps, best);
    return best || heavy.empty() ? best : walker_->wander(design, steps);
}

/// Tries all of the decisions at once, and then each half.
void Leaning::lower(std::span<const VariableId> decisions, logic::Valuation& design, std::size_t steps,
                    std::optional<engine::Trace>& best) {
    logic::Valuation lowered = design;
    for (const VariableId decision : decisions) {
        lowered[decision] = leanest_[decision];
    }
    if (std::optional<engine::Trace> trace = walker_->wander(lowered, steps)) {
        design = std::move(lowered);
        best = std::move(trace);
    } else if (--failuresLeft_ > 0 && decisions.size() > 1) {
        lower(decisions.first(decisions.size() / 2), design, steps, best);
        lower(decisions.subspan(decisions.size() / 2), design, steps, best);
    }
}

} // namespace partialmodel::verdict
