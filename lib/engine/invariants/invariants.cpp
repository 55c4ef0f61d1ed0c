#include "engine/invariants/invariants.hpp"

#include "engine/invariants/linear.hpp"
#include "engine/program/engines.hpp"
#include "logic/substitute.hpp"

namespace partialmodel::engine {

using logic::Formula;

Invariants::Invariants(const Context& context, encode::StateCircuit& circuit, logic::Scope& scope)
    : circuit_(circuit), scope_(scope), budget_(context.budget()), largestSum_(context.tuning().invariants.largestSum),
      known_(context.shared->invariants->of(context.task, scope)) {
    add(known_->basic(scope));
}

void Invariants::add(const StructuralFacts& facts) {
    live_ = &facts.live;
    logic::Formulas& formulas = circuit_.formulas;
    for (const Coupling& coupling : facts.couplings) {
        const Formula allowed = circuit_.atAny(coupling.other, coupling.otherStates);
        facts_.push_back(formulas.implies(circuit_.at(coupling.process, coupling.state), allowed));
    }
    std::map<Formula, Formula> conditions;
    const auto same = [&](logic::Atom atom) { return formulas.within(atom.variable, atom.values); };
    for (model::ProcessId id = 0; id < live_->processes().size(); ++id) {
        const std::vector<Formula>& reachedIn = live_->processes()[id].reachedIn;
        for (model::StateId state = 0; state < reachedIn.size(); ++state) {
            if (reachedIn[state] != logic::always) {
                const auto [condition, isNew] = conditions.try_emplace(reachedIn[state]);
                if (isNew) {
                    condition->second = substitute(live_->conditions(), reachedIn[state], formulas, same, budget_);
                }
                facts_.push_back(formulas.implies(circuit_.at(id, state), condition->second));
            }
        }
    }
    for (const LinearInvariant& sum : facts.sums) {
        sums_.emplace(facts_.emplace_back(toFormula(sum, largestSum_, budget_, circuit_)), &sum);
    }
}

void Invariants::addPairs() {
    add(known_->withPairs(scope_));
    addNewTraps();
}

void Invariants::addNewTraps() {
    for (const Trap& trap : known_->trapsFrom(trapsAdded_)) {
        std::vector<Formula> inside;
        for (const auto& [process, states] : trap) {
            inside.push_back(circuit_.atAny(process, states));
        }
        facts_.push_back(circuit_.formulas.any(inside));
        ++trapsAdded_;
    }
}

bool Invariants::addTrapAgainst(const model::GlobalState& state) {
    std::optional<Trap> trap = findTrap(*live_, state, budget_);
    if (!trap) {
        return false;
    }
    known_->addTrap(std::move(*trap));
    addNewTraps();
    return true;
}

SharedInvariant Invariants::asEvidence(Formula more, const encode::Circuit* whole) const {
    // A certificate's sums are over the model's own processes, so one with a fluent stays a formula.
    const std::size_t processes = circuit_.task().plainNetwork().processes.size();
    std::vector<LinearInvariant> sums;
    std::vector<Formula> others{more};
    for (const auto& [formula, sum] : sums_) {
        if (formula != logic::always && sum->terms.back().process < processes) {
            sums.push_back(*sum);
        } else {
            others.push_back(formula);
        }
    }
    std::ranges::copy_if(facts_, std::back_inserter(others), [&](Formula fact) { return !sums_.contains(fact); });
    return fromCircuit(circuit_, circuit_.formulas.all(others), std::move(sums), budget_, whole);
}

GivenInvariant::GivenInvariant(const Context& context, encode::Circuit& circuit, DesignSet designs)
    : circuit_(circuit), scope_(context.space, designs) {
    if (!context.task.network().program) {
        invariants_.emplace(context, circuit, scope_).addPairs();
    }
    formula_ = circuit.formulas.either(circuit.inError,
                                       invariants_ ? invariants_->all() : factsOfProgram(circuit, context.budget()));
}

SharedInvariant GivenInvariant::asEvidence(logic::Formula more) const {
    return invariants_ ? invariants_->asEvidence(more, &circuit_)
                       : invariantOfProgram(circuit_, circuit_.formulas.both(formula_, more), scope_.space().budget());
}

} // namespace partialmodel::engine
