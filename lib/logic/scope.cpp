#include "logic/scope.hpp"

#include <algorithm>
#include <unordered_set>

namespace partialmodel::logic {

Scope::Scope(DesignSpace& space, DesignSet designs)
    : space_(space), designs_(designs), values_(possibleValues(space, designs)) {
    for (DesignSet node = designs; isProduct_ && !DesignSpace::isConstant(node);) {
        DesignSet next = noDesigns;
        for (const DesignSpace::Edge& edge : space.edges(node)) {
            if (edge.child != noDesigns) {
                isProduct_ = isProduct_ && (next == noDesigns || next == edge.child);
                next = edge.child;
            }
        }
        node = next;
    }
}

bool Scope::isSingleDesign() const {
    return std::ranges::all_of(values_, [](const ValueSet& set) { return set.size() == 1 && set[0].size() == 1; });
}

bool Scope::meets(DesignSet set) {
    if (DesignSpace::isConstant(set) || designs_ == noDesigns) {
        return set != noDesigns && designs_ != noDesigns;
    }
    // A path through `set` by possible values proves it, unless it tests variables that the scope ties together.
    bool found = false;
    std::vector<DesignSet> pending{set};
    std::unordered_set<DesignSet> seen;
    while (!pending.empty() && !found) {
        const DesignSet node = pending.back();
        pending.pop_back();
        std::int64_t low = space_.domain(space_.variable(node)).low;
        for (const DesignSpace::Edge& edge : space_.edges(node)) {
            if (overlap(values_[space_.variable(node)], {static_cast<int>(low), edge.high})) {
                if (edge.child == allDesigns && (isProduct_ || node == set)) {
                    return true;
                }
                found = found || edge.child == allDesigns;
                if (!DesignSpace::isConstant(edge.child) && seen.insert(edge.child).second) {
                    pending.push_back(edge.child);
                }
            }
            low = std::int64_t{edge.high} + 1;
        }
    }
    return found && space_.both(designs_, set) != noDesigns;
}

Formula Scope::simplifyNonTrivial(Formula guard) {
    if (const auto known = simplified_.find(guard.code()); known != simplified_.end()) {
        return known->second;
    }
    const Formula simple = !meets(space_.of(guard)) ? never : !meets(space_.of(!guard)) ? always : guard;
    simplified_.emplace(guard.code(), simple);
    return simple;
}

} // namespace partialmodel::logic
