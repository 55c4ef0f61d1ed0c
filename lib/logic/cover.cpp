#include "logic/cover.hpp"

#include <algorithm>

namespace partialmodel::logic {
namespace {

/// Longer covers are not searched for cubes that the others make needless, since that takes quadratic time.
constexpr std::size_t longestTidiedCover = 64;

/// Grows single designs into cubes that avoid one set, each in one pass over that set's diagram.
class CubeGrower {
public:
    CubeGrower(const DesignSpace& space, DesignSet avoided) : space_(space), nodes_(space.nodesUnder(avoided)) {
        std::ranges::stable_sort(nodes_, {}, [&](DesignSet node) { return space.level(node); });
        accepts_.resize(static_cast<std::size_t>(std::max(avoided, allDesigns)) + 1);
        reached_.resize(accepts_.size());
        accepts_[index(allDesigns)] = true;
    }

    /// From the root down, a variable gets every value from which the rest of `design` still leads out of the set.
    Cube around(const Valuation& design) {
        space_.budget().tick(nodes_.size());
        for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
            accepts_[index(*node)] = accepts_[index(space_.child(*node, design[space_.variable(*node)]))];
            reached_[index(*node)] = *node == nodes_.front();
        }
        Cube cube;
        for (auto begin = nodes_.begin(); begin != nodes_.end();) {
            const VariableId variable = space_.variable(*begin);
            const auto end =
                std::find_if(begin, nodes_.end(), [&](DesignSet node) { return space_.variable(node) != variable; });
            ValueSet forbidden;
            forEachReachedEdge({begin, end}, [&](Interval values, DesignSet child) {
                if (accepts_[index(child)]) {
                    forbidden.push_back(values);
                }
            });
            const ValueSet allowed = complement(unite(forbidden), space_.domain(variable));
            forEachReachedEdge({begin, end}, [&](Interval values, DesignSet child) {
                reached_[index(child)] = reached_[index(child)] || overlap(allowed, values);
            });
            if (!forbidden.empty()) {
                cube[variable] = allowed;
            }
            begin = end;
        }
        return cube;
    }

private:
    static std::size_t index(DesignSet set) { return static_cast<std::size_t>(set); }

    template <class Visit>
    void forEachReachedEdge(std::span<const DesignSet> nodes, Visit visit) const {
        for (const DesignSet node : nodes) {
            if (reached_[index(node)]) {
                std::int64_t low = space_.domain(space_.variable(node)).low;
                for (const DesignSpace::Edge& edge : space_.edges(node)) {
                    visit(Interval{static_cast<int>(low), edge.high}, edge.child);
                    low = std::int64_t{edge.high} + 1;
                }
            }
        }
    }

    const DesignSpace& space_;
    std::vector<DesignSet> nodes_;
    std::vector<bool> accepts_;
    std::vector<bool> reached_;
};

void dropNeedless(DesignSpace& space, DesignSet inside, std::vector<Cube>& cubes) {
    std::vector<DesignSet> sets;
    sets.reserve(cubes.size());
    for (const Cube& cube : cubes) {
        sets.push_back(designsOf(space, cube));
    }
    for (std::size_t i = cubes.size(); i-- > 0;) {
        DesignSet alone = space.both(inside, sets[i]);
        for (std::size_t other = 0; other < sets.size() && alone != noDesigns; ++other) {
            alone = other == i ? alone : space.minus(alone, sets[other]);
        }
        if (alone == noDesigns) {
            cubes.erase(cubes.begin() + static_cast<std::ptrdiff_t>(i));
            sets.erase(sets.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
}

} // namespace

DesignSet designsOf(DesignSpace& space, const Cube& cube) {
    std::vector<DesignSet> conditions;
    for (const auto& [variable, values] : cube) {
        DesignSet condition = noDesigns;
        for (const Interval& interval : values) {
            condition = space.either(condition, space.within(variable, interval));
        }
        conditions.push_back(condition);
    }
    return space.all(std::move(conditions));
}

Cover cover(DesignSpace& space, DesignSet inside, DesignSet outside, std::size_t limit) {
    CubeGrower grower(space, outside);
    Cover result;
    DesignSet uncovered = inside;
    while (uncovered != noDesigns && result.cubes.size() < limit) {
        result.cubes.push_back(grower.around(first(space, uncovered)));
        uncovered = space.minus(uncovered, designsOf(space, result.cubes.back()));
    }
    result.complete = uncovered == noDesigns;
    if (result.complete && result.cubes.size() <= longestTidiedCover) {
        dropNeedless(space, inside, result.cubes);
    }
    std::ranges::sort(result.cubes);
    return result;
}

} // namespace partialmodel::logic
