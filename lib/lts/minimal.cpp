#include "lts/minimal.hpp"

#include "lts/bisimulation.hpp"
#include "lts/set_table.hpp"

#include <fmt/format.h>

namespace partialmodel::lts {
namespace {

bool isDeterministic(const Lts& lts) {
    for (State state = 0; state < lts.size(); ++state) {
        if (std::ranges::adjacent_find(lts.leaving(state), {}, &Edge::label) != lts.leaving(state).end()) {
            return false;
        }
    }
    return !lts.uses(tau);
}

/// The subset construction.
Derived subsets(const Lts& lts, const Budget& budget) {
    const std::optional<State> error = lts.marked(errorMark);
    TauClosure closure(lts, budget);
    SetTable<State> sets;
    const auto number = [&](std::vector<State>& states) {
        closure.close(states);
        std::ranges::sort(states);
        if (error && std::ranges::binary_search(states, *error)) {
            states = {*error};
        }
        if (sets.size() > maxSubsets || sets.itemCount() > maxSubsetMembers) {
            throw TooLarge(fmt::format("making it deterministic passes the limit of {} sets of states, or of {} "
                                       "members in all",
                                       maxSubsets, maxSubsetMembers));
        }
        return sets.number(states);
    };
    std::vector<State> start{lts.start};
    number(start);

    Derived result;
    std::vector<Edge> edges;
    for (State set = 0; set < sets.size(); ++set) {
        const bool alone = sets[set].size() == 1;
        result.origin.push_back(sets[set].front());
        edges.clear();
        for (const State state : sets[set]) {
            budget.tick(1 + 4 * lts.leaving(state).size());
            edges.insert(edges.end(), lts.leaving(state).begin(), lts.leaving(state).end());
        }
        forEachLabel(edges, [&](Label label, std::vector<State>& targets) {
            if (label >= firstAction || (isMark(label) && alone)) {
                result.lts.add(label, number(targets));
            }
        });
        result.lts.closeState();
    }
    return result;
}

} // namespace

Derived Derived::after(const std::vector<State>& earlier) && {
    for (State& state : origin) {
        state = earlier[state];
    }
    return std::move(*this);
}

Derived minimalProcess(const Lts& lts, const Budget& budget) {
    const Classes classes = weakBisimulation(lts, TauToError::Noticed, budget);
    return {quotient(lts, classes, TauLoops::Drop, budget), classes.representatives()};
}

Derived deterministic(const Lts& lts, const Budget& budget) {
    if (isDeterministic(lts)) {
        return {lts, Classes::discrete(lts.size()).of};
    }
    const Derived sets = subsets(lts, budget);
    return minimalProcess(sets.lts, budget).after(sets.origin);
}

Lts completed(const Lts& lts, std::span<const Label> alphabet, const Budget& budget) {
    const State error = lts.marked(errorMark).value_or(lts.size());
    Lts result;
    result.start = lts.start;
    for (State state = 0; state < lts.size(); ++state) {
        budget.tick(1 + alphabet.size());
        for (const Edge& edge : lts.leaving(state)) {
            if (edge.label != endMark) {
                result.add(edge.label, edge.to);
            }
        }
        for (const Label label : alphabet) {
            if (state != error && !lts.has(state, label)) {
                result.add(label, error);
            }
        }
        result.closeState();
    }
    if (error == lts.size() && result.edgeCount() + (lts.uses(endMark) ? 1 : 0) > lts.edgeCount()) {
        result.add(errorMark, error);
        result.closeState();
    }
    return result;
}

} // namespace partialmodel::lts
