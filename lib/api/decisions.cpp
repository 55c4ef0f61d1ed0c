#include "api/model_data.hpp"
#include "model/designs.hpp"

#include <partialmodel/decisions.hpp>

namespace partialmodel {
namespace {

/// Names a value after the first call whose guard asks for just that value.
void addCalls(const model::Network& network, std::vector<Decision>& decisions) {
    for (const model::Process& process : network.processes) {
        for (const model::Transition& transition : process.transitions) {
            const model::Action& action = network.actions[transition.action];
            if (!network.formulas.isAtom(transition.guard) || action.visibility == model::Visibility::Internal) {
                continue;
            }
            const logic::Atom& atom = network.formulas.atom(transition.guard);
            Decision& decision = decisions[atom.variable];
            const logic::ValueSet values = transition.guard.negated()
                                               ? logic::complement({atom.values}, {decision.lowest, decision.highest})
                                               : logic::ValueSet{atom.values};
            if (values.size() == 1 && values[0].size() == 1 && values[0].low > 0) {
                const std::size_t thread = action.name.starts_with(process.name + '.') ? process.name.size() + 1 : 0;
                decision.meanings.emplace(values[0].low, action.name.substr(thread) + " ...");
            }
        }
    }
}

} // namespace

std::vector<Decision> listDecisions(const Model& model) {
    const model::PartialModel& inner = model.data().model;
    std::vector<Decision> decisions;
    for (const model::Decision& decision : inner.decisions) {
        const logic::Interval domain = inner.network.formulas.domains()[decisions.size()];
        decisions.push_back(
            {decision.name, domain.low, domain.high, decision.valueNames, inner.sources.position(decision.where)});
    }
    // An Archface-U branch has only a number, while an FSP decision is the user's own name for something.
    if (inner.notation == Notation::Archface) {
        addCalls(inner.network, decisions);
    }
    return decisions;
}

Freedom findFreedom(const Model& model, const Control& control) {
    const model::PartialModel& inner = model.data().model;
    const Budget budget(control);
    model::Designs designs(inner, budget);
    model::requireConsistent(inner, designs);
    logic::Cube possible;
    for (logic::ValueSet& values : logic::possibleValues(designs.space, designs.all)) {
        possible.emplace(possible.size(), std::move(values));
    }
    return {logic::count(designs.space, designs.all), model::named(inner, possible)};
}

} // namespace partialmodel
