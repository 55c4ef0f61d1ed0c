#include "api/model_data.hpp"
#include "archface/arrays.hpp"
#include "constraints/design_solver.hpp"
#include "constraints/reasons.hpp"
#include "model/designs.hpp"
#include "support/suggest.hpp"

#include <partialmodel/decisions.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel {
namespace {

/// Names a value after the first call whose guard asks for just that value.
void addCalls(const model::PartialModel& model, std::vector<Decision>& decisions) {
    const model::Network& network = model.network;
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
            if (values.size() == 1 && values[0].size() == 1 && values[0].low > 0 &&
                !model.decisions[atom.variable].isDeclared) {
                const std::string prefix = archface::asLabel(process.name) + '.';
                const std::size_t thread = action.name.starts_with(prefix) ? prefix.size() : 0;
                decision.meanings.emplace(values[0].low, action.name.substr(thread) + " ...");
            }
        }
    }
}

std::vector<SourceConstraint> constraintsAt(const model::PartialModel& model, const std::vector<std::size_t>& places) {
    std::vector<SourceConstraint> described;
    described.reserve(places.size());
    for (const std::size_t place : places) {
        described.push_back({model.constraints[place].text, model.sources.position(model.constraints[place].where)});
    }
    return described;
}

} // namespace

std::vector<Decision> listDecisions(const Model& model) {
    const model::PartialModel& inner = model.data().model;
    const std::vector<bool> mentioned = model::mentionedDecisions(inner.network, inner.properties);
    std::vector<Decision> decisions;
    for (const model::Decision& decision : inner.decisions) {
        const logic::Interval domain = inner.network.formulas.domains()[decisions.size()];
        decisions.push_back({decision.name, domain.low, domain.high, decision.valueNames,
                             inner.sources.position(decision.where), mentioned[decisions.size()]});
    }
    // An Archface-U branch has only a number, while an FSP decision is the user's own name for something.
    if (inner.notation == Notation::Archface) {
        addCalls(inner, decisions);
    }
    return decisions;
}

Freedom findFreedom(const Model& model, const Control& control) {
    return findFreedom(model, control, usualCountAllowance);
}

Freedom findFreedom(const Model& model, const Control& control, std::chrono::milliseconds countAllowance) {
    const model::PartialModel& inner = model.data().model;
    const Budget budget(control);
    model::Designs designs(inner, budget, model::Holder::Either);
    model::requireConsistent(inner, designs);
    logic::Cube possible;
    for (logic::ValueSet& values : designs.possibleValues()) {
        possible.emplace(possible.size(), std::move(values));
    }
    return {designs.count(logic::allDesigns, countAllowance), model::named(inner, possible), designs.uncounted()};
}

std::vector<SourceConstraint> whyForced(const Model& model, const std::string& decision, const Control& control) {
    const model::PartialModel& inner = model.data().model;
    const auto found = std::ranges::find(inner.decisions, decision, &model::Decision::name);
    if (found == inner.decisions.end()) {
        std::vector<std::string> known;
        std::ranges::transform(inner.decisions, std::back_inserter(known), &model::Decision::name);
        throw InputError(fmt::format("the model has no decision '{}'{}", decision, didYouMean(decision, known)));
    }
    const auto id = static_cast<logic::VariableId>(found - inner.decisions.begin());
    const Budget budget(control);
    model::Designs designs(inner, budget, model::Holder::Either);
    model::requireConsistent(inner, designs);
    const logic::ValueSet values =
        designs.solver() != nullptr ? designs.solver()->possibleValues(id) : designs.possibleValues()[id];
    return constraintsAt(
        inner, constraints::minimalReason(inner.network.formulas, model::constraintsOf(inner), id, values, budget));
}

ImpliedConstraints findImplied(const Model& model, const Control& control, std::chrono::milliseconds allowance) {
    const model::PartialModel& inner = model.data().model;
    std::vector<bool> stated;
    std::ranges::transform(inner.constraints, std::back_inserter(stated), &model::Constraint::stated);
    const Budget budget(control);
    std::vector<std::size_t> places;
    std::string stoppedBecause;
    try {
        model::Designs designs(inner, budget, model::Holder::Either);
        model::requireConsistent(inner, designs);
        if (std::find(stated.begin(), stated.end(), true) != stated.end()) {
            constraints::findImplied(
                inner.network.formulas, model::constraintsOf(inner), stated,
                [&](std::size_t place) { places.push_back(place); }, budget.withTimeLimit(allowance));
        }
    } catch (const Interrupted& interruption) {
        stoppedBecause = interruption.what();
    }
    std::ranges::sort(places);
    return {constraintsAt(inner, places), stoppedBecause};
}

} // namespace partialmodel
