#include "encode/encodings.hpp"

namespace partialmodel::encode {

/// Actions with no process in common share a step. One that a formula can see takes a step alone, so that the step is
/// one position of the run, or several equal ones.
Formula parallelSteps(logic::Formulas& formulas, const Task& task, std::span<const Formula> fires) {
    std::vector<Formula> rules;
    std::vector<Formula> group;
    for (const model::Process& process : task.network().processes) {
        group.clear();
        for (const model::ActionId action : process.alphabet) {
            group.push_back(fires[action]);
        }
        rules.push_back(atMostOne(formulas, group));
    }
    if (const ltl::Violation* violation = task.violation()) {
        std::vector<Formula> seen;
        std::vector<Formula> unseen;
        for (model::ActionId action = 0; action < fires.size(); ++action) {
            (violation->sees[action] ? seen : unseen).push_back(fires[action]);
        }
        seen.push_back(formulas.any(unseen));
        rules.push_back(atMostOne(formulas, seen));
    }
    return formulas.all(rules);
}

} // namespace partialmodel::encode
