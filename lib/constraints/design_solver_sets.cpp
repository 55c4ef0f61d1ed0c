// What the solver tells about a set of designs as a whole.

#include "constraints/design_solver.hpp"

#include <algorithm>
#include <numeric>

namespace partialmodel::constraints {

using logic::DesignSet;
using logic::VariableId;

/// Padoa's method: the decisions settle it unless two designs agree on them all, and only one lies in the set.
std::vector<VariableId> DesignSolver::decisionsThatSettle(DesignSet set) {
    if (!meets({set}) || !meets({space_.complement(set)})) {
        return {};
    }
    RepairingSolver solver(space_.budget());
    ClauseForm inside(formulas_, solver, space_.budget());
    ClauseForm outside(formulas_, solver, space_.budget());
    inside.require(constraints_);
    outside.require(constraints_);
    solver.add({inside.literal(space_, set)});
    solver.add({-outside.literal(space_, set)});
    const std::vector<bool> tested = logic::support(space_, set);
    std::vector<VariableId> candidates;
    std::vector<Literal> agreements;
    for (VariableId decision = 0; decision < tested.size(); ++decision) {
        if (!tested[decision]) {
            continue;
        }
        candidates.push_back(decision);
        const Literal agree = agreements.emplace_back(solver.newVariable());
        for (auto [value, highest] = space_.domain(decision); value < highest; ++value) {
            const Literal one = inside.decisions().atLeast(decision, value + 1);
            const Literal other = outside.decisions().atLeast(decision, value + 1);
            solver.add({-agree, -one, other});
            solver.add({-agree, one, -other});
        }
    }
    std::vector<VariableId> settling;
    for (const Literal agree : minimalCore(solver, {}, agreements)) {
        settling.push_back(candidates[agree - agreements.front()]);
    }
    return settling;
}

logic::Cover DesignSolver::cover(DesignSet set, const std::vector<VariableId>& decisions, std::size_t limit) {
    logic::Cover result;
    const DesignSet outside = space_.complement(set);
    Sets uncovered{set};
    while (!(result.complete = !meets(uncovered)) && result.cubes.size() < limit) {
        result.cubes.push_back(cubeAround(design(), decisions, outside));
        uncovered.push_back(space_.complement(logic::designsOf(space_, result.cubes.back())));
    }
    if (result.complete) {
        dropNeedless(set, result.cubes);
    }
    std::ranges::sort(result.cubes);
    return result;
}

void DesignSolver::dropNeedless(DesignSet set, std::vector<logic::Cube>& cubes) {
    Sets uncovered;
    for (const logic::Cube& cube : cubes) {
        uncovered.push_back(space_.complement(logic::designsOf(space_, cube)));
    }
    // The longest cubes are the first to be tried.
    std::vector<std::size_t> order(cubes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t at) { return cubes[at].size(); });
    uncovered.push_back(set);
    std::vector<logic::Cube> kept;
    for (const std::size_t at : order) {
        const DesignSet others = uncovered[at];
        uncovered[at] = space_.complement(others);
        const bool needed = meets(uncovered);
        uncovered[at] = needed ? others : logic::allDesigns;
        if (needed) {
            kept.push_back(std::move(cubes[at]));
        }
    }
    cubes = std::move(kept);
}

std::optional<DesignSet> DesignSolver::project(DesignSet set, const std::vector<VariableId>& decisions,
                                               std::size_t limit) {
    if (!meets({set})) {
        return logic::noDesigns;
    }
    // A search in depth, in which entry `i + 1` of `path` is the value that is tried for decision `i`.
    Sets path{set};
    std::vector<std::int64_t> values;
    Sets found;
    for (bool fits = true;;) {
        if (fits && values.size() < decisions.size()) {
            values.push_back(std::int64_t{space_.domain(decisions[values.size()]).low} - 1);
            path.emplace_back();
        } else if (fits) {
            found.push_back(space_.all({path.begin() + 1, path.end()}));
        }
        while (!values.empty() && values.back() == space_.domain(decisions[values.size() - 1]).high) {
            values.pop_back();
            path.pop_back();
        }
        if (found.size() > limit || values.empty()) {
            return found.size() > limit ? std::nullopt : std::optional(space_.any(std::move(found)));
        }
        const auto value = static_cast<int>(++values.back());
        path.back() = space_.within(decisions[values.size() - 1], {value, value});
        fits = meets(path);
    }
}

} // namespace partialmodel::constraints
