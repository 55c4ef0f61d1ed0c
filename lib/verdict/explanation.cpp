#include "verdict/explanation.hpp"

#include "constraints/design_solver.hpp"

namespace partialmodel::verdict {
namespace {

using logic::DesignSet;
using logic::noDesigns;
using logic::VariableId;

constexpr std::size_t mostPatterns = 1000;
constexpr std::size_t mostCombinations = 32;

std::vector<Explanation::Combination> listCombinations(const model::PartialModel& model, logic::DesignSpace& space,
                                                       const std::vector<VariableId>& decisions, DesignSet holding,
                                                       DesignSet failing) {
    std::vector<std::pair<Design, DesignSet>> partial{{{}, space.either(holding, failing)}};
    for (const VariableId decision : decisions) {
        std::vector<std::pair<Design, DesignSet>> longer;
        for (const auto& [values, designs] : partial) {
            const logic::Interval domain = space.domain(decision);
            for (int offset = 0; offset < domain.size(); ++offset) {
                const int value = domain.low + offset;
                if (const DesignSet left = space.both(designs, space.within(decision, {value, value}));
                    left != noDesigns) {
                    longer.emplace_back(values, left).first[model.decisions[decision].name] = value;
                }
                if (longer.size() > mostCombinations) {
                    return {};
                }
            }
        }
        partial = std::move(longer);
    }
    std::vector<Explanation::Combination> combinations;
    combinations.reserve(partial.size());
    for (auto& [values, designs] : partial) {
        combinations.push_back({std::move(values), space.includes(holding, designs)});
    }
    return combinations;
}

void addPatterns(const model::PartialModel& model, const logic::Cover& cover, Explanation& explanation) {
    explanation.failsWhenComplete = cover.complete;
    for (const logic::Cube& cube : cover.cubes) {
        explanation.failsWhen.push_back(model::named(model, cube));
    }
}

} // namespace

/// The same as with diagrams. The solver knows which valuations are no designs, and lets the patterns cover those.
Explanation explainBySolver(const model::PartialModel& model, constraints::DesignSolver& solver,
                            logic::DesignSpace& space, DesignSet failing) {
    Explanation explanation;
    const std::vector<VariableId> deciding = solver.decisionsThatSettle(failing);
    for (const VariableId decision : deciding) {
        explanation.dependsOn.push_back(model.decisions[decision].name);
    }
    const logic::Cover fails = solver.cover(failing, deciding, mostPatterns);
    addPatterns(model, fails, explanation);
    if (deciding.empty()) {
        return explanation;
    }
    const DesignSet holding = space.complement(failing);
    explanation.fix = findFix(model, space, solver.cover(holding, deciding, mostFixTerms), fails);
    const auto holdingValues = solver.project(holding, deciding, mostCombinations);
    const auto failingValues = solver.project(failing, deciding, mostCombinations);
    if (holdingValues && failingValues) {
        explanation.combinations = listCombinations(model, space, deciding, *holdingValues, *failingValues);
    }
    return explanation;
}

Explanation explain(const model::PartialModel& model, model::Designs& designs, DesignSet failing) {
    logic::DesignSpace& space = designs.space;
    if (designs.solver() != nullptr) {
        Explanation explanation = explainBySolver(model, *designs.solver(), space, failing);
        if (!designs.meets(space.complement(failing))) {
            explanation.holdsIn = "0";
        } else if (designs.countsAtOnce()) {
            explanation.holdsIn = designs.count(space.complement(failing), briefCountAllowance);
        }
        return explanation;
    }
    return explainByDiagrams(model, space, space.minus(designs.all, failing), failing);
}

Explanation explainByDiagrams(const model::PartialModel& model, logic::DesignSpace& space, DesignSet holding,
                              DesignSet failing) {
    Explanation explanation{logic::count(space, holding)};

    std::vector<bool> canWait = logic::separatingVariables(space, holding, failing);
    canWait.flip();
    std::vector<VariableId> deciding;
    for (VariableId decision = 0; decision < canWait.size(); ++decision) {
        if (!canWait[decision]) {
            deciding.push_back(decision);
            explanation.dependsOn.push_back(model.decisions[decision].name);
        }
    }
    holding = space.forget(holding, canWait);
    failing = space.forget(failing, canWait);

    addPatterns(model, logic::cover(space, failing, holding, mostPatterns), explanation);
    if (!deciding.empty()) {
        explanation.fix = findFix(model, space, holding, failing);
        explanation.combinations = listCombinations(model, space, deciding, holding, failing);
    }
    return explanation;
}

} // namespace partialmodel::verdict
