#include "constraints/design_solver.hpp"

#include <algorithm>

namespace partialmodel::constraints {

using logic::DesignSet;
using logic::Valuation;
using logic::VariableId;

DesignSolver::DesignSolver(const logic::Formulas& formulas, std::vector<logic::Formula> constraints,
                           logic::DesignSpace& space)
    : formulas_(formulas), constraints_(std::move(constraints)), space_(space), solver_(space.budget()),
      form_(formulas, solver_, space.budget()) {
    form_.require(constraints_);
}

std::vector<Literal> DesignSolver::literalsOf(const Sets& sets) {
    std::vector<Literal> literals;
    literals.reserve(sets.size());
    space_.budget().tick(4 * sets.size());
    for (const DesignSet set : sets) {
        literals.push_back(form_.literal(space_, set));
    }
    return literals;
}

bool DesignSolver::meets(const Sets& sets) {
    return solver_.solve(literalsOf(sets));
}

Valuation DesignSolver::design() const {
    return form_.decisions().decode([&](Literal literal) { return solver_.value(literal); });
}

int DesignSolver::value(VariableId decision) const {
    auto [value, highest] = space_.domain(decision);
    while (value < highest && solver_.value(form_.decisions().atLeast(decision, value + 1))) {
        ++value;
    }
    return value;
}

DesignSolver::Sets DesignSolver::valuesOf(const Valuation& valuation, const std::vector<VariableId>& decisions) {
    Sets sets;
    sets.reserve(decisions.size());
    for (const VariableId decision : decisions) {
        sets.push_back(space_.within(decision, {valuation[decision], valuation[decision]}));
    }
    return sets;
}

std::optional<Valuation> DesignSolver::nearest(DesignSet set, const Valuation& preferred,
                                               const std::vector<VariableId>& decisions) {
    if (!meets({set})) {
        return std::nullopt;
    }
    std::vector<Literal> wishes = literalsOf(valuesOf(preferred, decisions));
    wishes.insert(wishes.begin(), form_.literal(space_, set));
    while (!solver_.solve(wishes)) {
        const auto blamed =
            std::find_if(wishes.rbegin(), wishes.rend(), [&](Literal wish) { return solver_.needed(wish); });
        wishes.erase(std::prev(blamed.base()));
    }
    return design();
}

logic::Cube DesignSolver::cubeAround(const Valuation& valuation, const std::vector<VariableId>& decisions,
                                     DesignSet avoided) {
    const Sets values = valuesOf(valuation, decisions);
    const std::vector<Literal> literals = literalsOf(values);
    std::vector<Literal> core = minimalCore(solver_, literalsOf({avoided}), literals);
    std::ranges::sort(core);
    logic::Cube cube;
    Sets conditions{avoided};
    for (std::size_t at = 0; at < decisions.size(); ++at) {
        if (std::ranges::binary_search(core, literals[at])) {
            cube[decisions[at]] = {{valuation[decisions[at]], valuation[decisions[at]]}};
        }
    }
    for (const auto& entry : cube) {
        conditions.push_back(logic::designsOf(space_, {entry}));
    }
    // A decision gets all the values with which the rest of the cube still avoids the set.
    for (auto condition = conditions.begin(); auto& [decision, allowed] : cube) {
        const logic::Interval domain = space_.domain(decision);
        ++condition;
        if (domain.size() > 2) {
            logic::ValueSet forbidden;
            for (*condition = logic::allDesigns; meets(conditions);) {
                forbidden.push_back({value(decision), value(decision)});
                *condition = space_.minus(*condition, space_.within(decision, forbidden.back()));
            }
            allowed = logic::complement(logic::unite(forbidden), domain);
        }
    }
    return cube;
}

logic::ValueSet DesignSolver::possibleValues(VariableId decision) {
    const auto [low, high] = space_.domain(decision);
    logic::ValueSet values;
    for (std::int64_t value = low; value <= high; ++value) {
        if (solver_.solve(
                {form_.decisions().atLeast(decision, value), -form_.decisions().atLeast(decision, value + 1)})) {
            values.push_back({static_cast<int>(value), static_cast<int>(value)});
        }
    }
    return logic::unite(std::move(values));
}

std::vector<logic::ValueSet> DesignSolver::possibleValues() {
    // The backbone joins the clauses, so that what is left to ask about the larger decisions is easy.
    std::vector<bool> forced(slotOf(-form_.lastDecisionVariable()) + 1);
    for (const Literal literal : solver_.backbone(form_.lastDecisionVariable())) {
        forced[slotOf(literal)] = true;
    }
    std::vector<logic::ValueSet> values;
    for (VariableId decision = 0; decision < formulas_.variableCount(); ++decision) {
        const auto [low, high] = space_.domain(decision);
        if (space_.domain(decision).size() == 2) {
            const Literal higher = form_.decisions().atLeast(decision, high);
            values.push_back({{forced[slotOf(higher)] ? high : low, forced[slotOf(-higher)] ? low : high}});
        } else {
            values.push_back(possibleValues(decision));
        }
    }
    return values;
}

} // namespace partialmodel::constraints
