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

logic::Valuation Leaning::opposite() const {
    logic::Valuation design = leanest_;
    for (VariableId decision = 0; decision < design.size(); ++decision) {
        const auto [low, high] = space_.domain(decision);
        design[decision] = design[decision] - low > high - design[decision] ? low : high;
    }
    return design;
}

std::optional<engine::Trace> Leaning::inLeanerDesign(const engine::Trace& trace, logic::DesignSet widened,
                                                     logic::DesignSet open) {
    const std::vector<bool> used = logic::support(space_, widened);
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
    return search(trace, {logic::nearest(space_, space_.both(widened, open), std::move(design))}, open, heavy,
                  [&](Ground& ground, VariableId decision) { ground.design[decision] = leanest_[decision]; });
}

std::optional<engine::Trace> Leaning::avoiding(const engine::Trace& trace, const std::vector<VariableId>& decisions) {
    return search(trace, {trace.design, std::vector<bool>(trace.design.size())}, logic::allDesigns, decisions,
                  [](Ground& ground, VariableId decision) { ground.avoided[decision] = true; });
}

/// Applies the change to all of the decisions at once and, where walks then fail, to each half.
std::optional<engine::Trace> Leaning::search(const engine::Trace& trace, Ground ground, logic::DesignSet open,
                                             std::span<const VariableId> decisions, const Change& change) {
    if (!walker_) {
        walker_.emplace(task_, space_);
    }
    // Without its shortcuts, a design may need many more steps to fail.
    const std::size_t steps = 12 * (trace.run.size() + task_.network().processes.size()) + 200;
    int failuresLeft = walker_->suitsTask() ? 48 : 0;
    std::optional<engine::Trace> best;
    for (std::vector pending{decisions}; !pending.empty() && failuresLeft > 0;) {
        const std::span<const VariableId> part = pending.back();
        pending.pop_back();
        Ground changed = ground;
        for (const VariableId decision : part) {
            change(changed, decision);
        }
        const bool isOpen = space_.contains(open, changed.design);
        if (auto found = isOpen ? walker_->wander(changed.design, steps, changed.avoided) : std::nullopt) {
            ground = std::move(changed);
            best = std::move(found);
            continue;
        }
        failuresLeft -= isOpen ? 1 : 0;
        if (part.size() > 1) {
            pending.push_back(part.subspan(part.size() / 2));
            pending.push_back(part.first(part.size() / 2));
        }
    }
    return best;
}

} // namespace partialmodel::verdict
