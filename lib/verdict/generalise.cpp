#include "verdict/generalise.hpp"

#include <algorithm>
#include <map>

namespace partialmodel::verdict {

using logic::VariableId;

Generaliser::Generaliser(const engine::Context& context)
    : context_(context), task_(context.task), space_(context.space), transitions_(space_.order().size()) {
    const Tuning::Generalising& tuning = context.tuning().generalising;
    std::map<logic::Formula, std::size_t> uses;
    for (const model::Process& process : task_.network().processes) {
        for (const model::Transition& transition : process.transitions) {
            if (transition.guard != logic::always) {
                ++uses[transition.guard];
            }
        }
    }
    for (const auto& [guard, count] : uses) {
        const std::vector<VariableId> decisions = task_.network().formulas.support(guard);
        for (const VariableId decision : decisions) {
            const logic::Interval domain = space_.domain(decision);
            if (domain.size() > tuning.mostValues || decisions.size() > tuning.widestGuard) {
                continue;
            }
            transitions_[decision].resize(domain.size());
            for (int offset = 0; offset < domain.size(); ++offset) {
                const logic::DesignSet value = space_.within(decision, {domain.low + offset, domain.low + offset});
                transitions_[decision][offset] += space_.both(space_.of(guard), value) != logic::noDesigns ? count : 0;
            }
        }
    }
    for (VariableId decision = 0; decision < transitions_.size(); ++decision) {
        const std::vector<std::size_t>& counts = transitions_[decision];
        minimal_.push_back(space_.domain(decision).low +
                           static_cast<int>(std::ranges::min_element(counts) - counts.begin()));
    }
}

logic::Valuation Generaliser::opposite() const {
    logic::Valuation design = minimal_;
    for (VariableId decision = 0; decision < design.size(); ++decision) {
        const auto [low, high] = space_.domain(decision);
        design[decision] = design[decision] - low > high - design[decision] ? low : high;
    }
    return design;
}

std::optional<engine::Trace> Generaliser::inSmallerDesign(const engine::Trace& trace, logic::DesignSet widened,
                                                          logic::DesignSet open) {
    const std::vector<bool> used = logic::support(space_, widened);
    logic::Valuation design = trace.design;
    std::vector<VariableId> aboveMinimal;
    for (VariableId decision = 0; decision < design.size(); ++decision) {
        const std::vector<std::size_t>& counts = transitions_[decision];
        if (!used[decision]) {
            design[decision] = minimal_[decision];
        } else if (!counts.empty() &&
                   counts[design[decision] - space_.domain(decision).low] > std::ranges::min(counts)) {
            aboveMinimal.push_back(decision);
        }
    }
    return search(trace, {logic::nearest(space_, space_.both(widened, open), std::move(design))}, open, aboveMinimal,
                  [&](Setting& setting, VariableId decision) { setting.design[decision] = minimal_[decision]; });
}

std::optional<engine::Trace> Generaliser::avoiding(const engine::Trace& trace,
                                                   const std::vector<VariableId>& decisions) {
    return search(trace, {trace.design, std::vector<bool>(trace.design.size())}, logic::allDesigns, decisions,
                  [](Setting& setting, VariableId decision) { setting.avoided[decision] = true; });
}

/// Applies the change to all of the decisions at once and, where walks then fail, to each half.
std::optional<engine::Trace> Generaliser::search(const engine::Trace& trace, Setting setting, logic::DesignSet open,
                                                 std::span<const VariableId> decisions, const Change& change) {
    if (task_.violation() != nullptr || task_.network().program) {
        return std::nullopt;
    }
    if (!walks_) {
        walks_.emplace(context_);
    }
    const Tuning& tuning = context_.tuning();
    const std::size_t steps = tuning.generalising.stepFactor * (trace.run.size() + task_.network().processes.size()) +
                              tuning.walks.leastSteps;
    int failuresLeft = tuning.generalising.mostFailures;
    std::optional<engine::Trace> best;
    for (std::vector pending{decisions}; !pending.empty() && failuresLeft > 0;) {
        const std::span<const VariableId> part = pending.back();
        pending.pop_back();
        Setting changed = setting;
        for (const VariableId decision : part) {
            change(changed, decision);
        }
        const bool isOpen = space_.contains(open, changed.design);
        if (auto found = isOpen ? walks_->wander(changed.design, steps, changed.avoided) : std::nullopt) {
            setting = std::move(changed);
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
