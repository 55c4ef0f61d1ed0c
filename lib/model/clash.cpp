#include "constraints/reasons.hpp"
#include "model/designs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::model {
namespace {

using logic::DesignSet;
using logic::DesignSpace;

DesignSet satisfying(DesignSpace& space, std::span<const Constraint> constraints) {
    std::vector<DesignSet> sets;
    for (const Constraint& constraint : constraints) {
        sets.push_back(space.of(constraint.holds));
    }
    return space.all(std::move(sets));
}

/// Junker's QuickXplain (AAAI 2004): adds to `clash` a minimal part of `candidates` that leaves nothing of `given`,
/// and returns that part's designs.
DesignSet findClash(DesignSpace& space, DesignSet given, std::span<const Constraint> candidates,
                    std::vector<const Constraint*>& clash) {
    if (given == logic::noDesigns) {
        return logic::allDesigns;
    }
    if (candidates.size() == 1) {
        clash.push_back(candidates.data());
        return satisfying(space, candidates);
    }
    const auto early = candidates.first(candidates.size() / 2);
    const auto late = candidates.subspan(early.size());
    const DesignSet fromLate = findClash(space, space.both(given, satisfying(space, early)), late, clash);
    return space.both(fromLate, findClash(space, space.both(given, fromLate), early, clash));
}

} // namespace

std::vector<Diagnostic> describeClash(const PartialModel& model, Designs& designs) {
    std::vector<const Constraint*> clash;
    if (designs.solver() == nullptr) {
        findClash(designs.space, logic::allDesigns, model.constraints, clash);
    } else {
        for (const std::size_t place :
             constraints::minimalClash(model.network.formulas, constraintsOf(model), designs.space.budget())) {
            clash.push_back(&model.constraints[place]);
        }
        std::ranges::reverse(clash);
    }
    std::vector<Diagnostic> messages;
    for (const Constraint* constraint : clash) {
        const bool isFirst = messages.empty();
        const std::string message = isFirst ? fmt::format("Inconsistent: no design satisfies {}{}", constraint->text,
                                                          clash.size() > 1 ? ", given the constraints below" : "")
                                            : "it clashes with " + constraint->text;
        messages.push_back(
            model.sources.diagnostic(isFirst ? Severity::Error : Severity::Note, constraint->where, message));
    }
    return messages;
}

void requireConsistent(const PartialModel& model, Designs& designs) {
    if (designs.all == logic::noDesigns) {
        throw InputError(describeClash(model, designs));
    }
}

} // namespace partialmodel::model
