#include "logic/design_queries.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>

namespace partialmodel::logic {
namespace {

using boost::multiprecision::cpp_int;

Valuation lowestValues(const DesignSpace& space) {
    Valuation values(space.order().size());
    for (VariableId variable = 0; variable < values.size(); ++variable) {
        values[variable] = space.domain(variable).low;
    }
    return values;
}

/// Drops from `needed` as many of `candidates` as it can, and tries whole runs of them at once.
void dropSpare(DesignSpace& space, DesignSet& a, DesignSet& b, std::span<const VariableId> candidates,
               std::vector<bool>& needed) {
    std::vector<bool> dropped(needed.size());
    for (const VariableId variable : candidates) {
        dropped[variable] = true;
    }
    const DesignSet widerA = space.forget(a, dropped);
    const DesignSet widerB = space.forget(b, dropped);
    if (space.both(widerA, widerB) == noDesigns) {
        a = widerA;
        b = widerB;
        for (const VariableId variable : candidates) {
            needed[variable] = false;
        }
    } else if (candidates.size() > 1) {
        dropSpare(space, a, b, candidates.first(candidates.size() / 2), needed);
        dropSpare(space, a, b, candidates.subspan(candidates.size() / 2), needed);
    }
}

} // namespace

std::string count(const DesignSpace& space, DesignSet set) {
    // Each node holds the share of all valuations that it accepts, times their number, so skipped levels need no care.
    cpp_int total = 1;
    for (const VariableId variable : space.order()) {
        total *= space.domain(variable).size();
    }
    const std::vector<DesignSet> nodes = space.nodesUnder(set);
    std::unordered_map<DesignSet, DesignSet> lastParent;
    for (const DesignSet node : nodes) {
        for (const DesignSpace::Edge& edge : space.edges(node)) {
            lastParent[edge.child] = node;
        }
    }
    std::unordered_map<DesignSet, cpp_int> share{{noDesigns, 0}, {allDesigns, total}};
    for (const DesignSet node : nodes) {
        space.budget().tick(1 + space.order().size() / 64);
        const Interval domain = space.domain(space.variable(node));
        cpp_int sum = 0;
        std::int64_t below = std::int64_t{domain.low} - 1;
        for (const DesignSpace::Edge& edge : space.edges(node)) {
            sum += share.at(edge.child) * (edge.high - below);
            below = edge.high;
        }
        for (const DesignSpace::Edge& edge : space.edges(node)) {
            if (lastParent.at(edge.child) == node && !DesignSpace::isConstant(edge.child)) {
                share.erase(edge.child);
            }
        }
        share[node] = domain.size() == 2 ? cpp_int(sum >> 1U) : cpp_int(sum / domain.size());
    }
    return share.at(set).str();
}

Valuation nearest(const DesignSpace& space, DesignSet set, Valuation preferred) {
    while (!DesignSpace::isConstant(set)) {
        int& value = preferred[space.variable(set)];
        if (space.child(set, value) == noDesigns) {
            const DesignSpace::Edge& lowest = space.edges(set).front();
            value = lowest.child == noDesigns ? lowest.high + 1 : space.domain(space.variable(set)).low;
        }
        set = space.child(set, value);
    }
    return preferred;
}

Valuation first(const DesignSpace& space, DesignSet set) {
    return nearest(space, set, lowestValues(space));
}

Valuation sample(const DesignSpace& space, DesignSet set, std::mt19937_64& random) {
    Valuation preferred = lowestValues(space);
    for (VariableId variable = 0; variable < preferred.size(); ++variable) {
        preferred[variable] += static_cast<int>(random() % space.domain(variable).size());
    }
    return nearest(space, set, std::move(preferred));
}

std::vector<ValueSet> possibleValues(const DesignSpace& space, DesignSet set) {
    std::vector<ValueSet> values(space.order().size());
    if (set == noDesigns) {
        return values;
    }
    // An edge that skips levels leaves their variables free.
    std::vector<std::uint32_t> freeUntil(values.size() + 1);
    freeUntil[0] = space.level(set);
    for (const DesignSet node : space.nodesUnder(set)) {
        std::int64_t low = space.domain(space.variable(node)).low;
        for (const DesignSpace::Edge& edge : space.edges(node)) {
            if (edge.child != noDesigns) {
                values[space.variable(node)].push_back({static_cast<int>(low), edge.high});
                std::uint32_t& end = freeUntil[space.level(node) + 1];
                end = std::max(end, space.level(edge.child));
            }
            low = std::int64_t{edge.high} + 1;
        }
    }
    std::uint32_t end = 0;
    for (std::uint32_t level = 0; level < values.size(); ++level) {
        const VariableId variable = space.order()[level];
        end = std::max(end, freeUntil[level]);
        values[variable] = level < end ? ValueSet{space.domain(variable)} : unite(std::move(values[variable]));
    }
    return values;
}

std::vector<bool> support(const DesignSpace& space, DesignSet set) {
    std::vector<bool> used(space.order().size());
    for (const DesignSet node : space.nodesUnder(set)) {
        used[space.variable(node)] = true;
    }
    return used;
}

std::vector<bool> separatingVariables(DesignSpace& space, DesignSet a, DesignSet b) {
    const std::vector<bool> inA = support(space, a);
    const std::vector<bool> inB = support(space, b);
    const std::vector<bool> tied = support(space, space.either(a, b));
    // A variable that only one set mentions is spare. One that both do, and their union does not, is needed.
    std::vector<bool> needed(inA.size());
    std::vector<VariableId> doubtful;
    for (auto variable = static_cast<VariableId>(needed.size()); variable-- > 0;) {
        needed[variable] = inA[variable] && inB[variable];
        if (needed[variable] && tied[variable]) {
            doubtful.push_back(variable);
        }
    }
    if (!doubtful.empty()) {
        std::vector<bool> spare = needed;
        spare.flip();
        a = space.forget(a, spare);
        b = space.forget(b, spare);
        dropSpare(space, a, b, doubtful, needed);
    }
    return needed;
}

ValueSet unite(ValueSet intervals) {
    std::ranges::sort(intervals);
    ValueSet united;
    for (const Interval& next : intervals) {
        if (!united.empty() && next.low <= std::int64_t{united.back().high} + 1) {
            united.back().high = std::max(united.back().high, next.high);
        } else {
            united.push_back(next);
        }
    }
    return united;
}

ValueSet complement(const ValueSet& values, Interval domain) {
    ValueSet rest;
    std::int64_t low = domain.low;
    for (const Interval& taken : values) {
        if (low < taken.low) {
            rest.push_back({static_cast<int>(low), taken.low - 1});
        }
        low = std::int64_t{taken.high} + 1;
    }
    if (low <= domain.high) {
        rest.push_back({static_cast<int>(low), domain.high});
    }
    return rest;
}

bool overlap(const ValueSet& values, Interval other) {
    const auto candidate = std::ranges::lower_bound(values, other.low, {}, &Interval::high);
    return candidate != values.end() && candidate->low <= other.high;
}

} // namespace partialmodel::logic
