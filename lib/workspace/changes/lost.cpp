#include "workspace/changes/lost.hpp"

#include "logic/substitute.hpp"
#include "session/set_queries.hpp"

namespace partialmodel::changes {

using logic::DesignSet;
using logic::Formula;

LossFinder::LossFinder(const Version& before, model::Designs& oldDesigns, const Version& now,
                       model::Designs& newDesigns, const Matching& matching,
                       const std::vector<std::optional<int>>& values, const Budget& budget)
    : before_(before), oldDesigns_(oldDesigns), now_(now), newDesigns_(newDesigns), matching_(matching),
      budget_(budget), joint_(now.inner()) {
    logic::DesignSpace& space = oldDesigns.space;
    std::vector<Formula> conditions;
    for (logic::VariableId id = 0; id < matching.size(); ++id) {
        isGone_.push_back(!matching[id]);
        if (matching[id]) {
            conditions.push_back(translate({id, space.domain(id)}));
        } else if (values[id]) {
            asResolved_ = space.both(asResolved_, space.within(id, {*values[id], *values[id]}));
        }
    }
    const logic::Formulas& formulas = before.inner().network.formulas;
    if (oldDesigns.solver() != nullptr) {
        logic::Formulas copy = formulas;
        conditions.push_back(translate(copy, copy.all(model::constraintsOf(before.inner()))));
    } else {
        logic::Formulas scratch = logic::withVariablesOf(formulas);
        conditions.push_back(translate(scratch, space.toFormula(space.forget(oldDesigns.all, isGone_), scratch)));
    }
    joint_.constraints.push_back({joint_.network.formulas.all(conditions), "the earlier version's constraints"});
    designs_.emplace(joint_, budget, model::Holder::Either);
}

Formula LossFinder::translate(logic::Atom atom) {
    logic::Formulas& formulas = joint_.network.formulas;
    const std::optional<Successor>& next = matching_[atom.variable];
    if (!next) {
        if (!standIns_.contains(atom.variable)) {
            standIns_[atom.variable] =
                joint_.addDecision(before_.inner().decisions[atom.variable], oldDesigns_.space.domain(atom.variable));
        }
        return formulas.within(standIns_[atom.variable], atom.values);
    }
    if (!next->renumbered) {
        return formulas.within(next->id, atom.values);
    }
    std::vector<Formula> ways;
    for (const auto& [earlier, later] : *next->renumbered) {
        ways.push_back(atom.values.contains(earlier) ? formulas.equals(next->id, later) : logic::never);
    }
    return formulas.any(ways);
}

Formula LossFinder::translate(const logic::Formulas& formulas, Formula formula) {
    return logic::substitute(
        formulas, formula, joint_.network.formulas, [this](logic::Atom atom) { return translate(atom); }, budget_);
}

DesignSet LossFinder::held(DesignSet failed) {
    logic::DesignSpace& space = oldDesigns_.space;
    const DesignSet holding = space.minus(oldDesigns_.all, failed);
    // A bracket that a design does not reach has its first value there, whatever it was resolved to.
    const DesignSet admitted = space.forget(space.both(oldDesigns_.all, asResolved_), isGone_);
    return space.either(space.forget(space.both(holding, asResolved_), isGone_),
                        space.minus(space.forget(holding, isGone_), admitted));
}

std::optional<LostDesigns> LossFinder::find(DesignSet failedBefore, DesignSet failsNow,
                                            Budget::Clock::duration countAllowance) {
    logic::Formulas scratch = logic::withVariablesOf(before_.inner().network.formulas);
    const Formula heldBefore = translate(scratch, oldDesigns_.space.toFormula(held(failedBefore), scratch));
    const Formula fails = newDesigns_.space.toFormula(failsNow, joint_.network.formulas);
    const DesignSet lost = designs_->space.both(designs_->space.of(heldBefore), designs_->space.of(fails));
    if (!designs_->meets(lost)) {
        return std::nullopt;
    }
    session::SetQueries queries(joint_, *designs_);
    Explanation why = queries.explain(logic::allDesigns, lost);
    // Stand-ins would count a design once for each of their values.
    return LostDesigns{.count = standIns_.empty() ? queries.count(lost, countAllowance) : "",
                       .example = model::named(now_.inner(), designs_->first(lost).value()),
                       .when = std::move(why.failsWhen),
                       .whenComplete = why.failsWhenComplete};
}

} // namespace partialmodel::changes
