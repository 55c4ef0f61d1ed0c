#include "engine/invariants.hpp"

#include "engine/linear.hpp"
#include "engine/traps.hpp"

namespace partialmodel::engine {

using logic::Formula;

Invariants::Invariants(encode::StateCircuit& circuit, logic::Scope& scope)
    : circuit_(circuit), space_(scope.space()), live_(circuit.task().network(), scope) {
    addLocalAndLinear();
}

void Invariants::addLocalAndLinear() {
    std::unordered_map<logic::DesignSet, Formula> conditions;
    for (model::ProcessId id = 0; id < live_.processes().size(); ++id) {
        const std::vector<logic::DesignSet>& reachedIn = live_.processes()[id].reachedIn;
        for (model::StateId state = 0; state < reachedIn.size(); ++state) {
            if (reachedIn[state] != logic::allDesigns) {
                if (!conditions.contains(reachedIn[state])) {
                    conditions[reachedIn[state]] = space_.toFormula(reachedIn[state], circuit_.formulas);
                }
                facts_.push_back(circuit_.formulas.implies(circuit_.at(id, state), conditions[reachedIn[state]]));
            }
        }
    }
    for (const LinearInvariant& invariant : findLinearInvariants(live_)) {
        facts_.push_back(toFormula(invariant, space_.budget(), circuit_));
    }
}

void Invariants::addPairs() {
    for (const Coupling& coupling : live_.refineByPairs()) {
        const Formula allowed = circuit_.atAny(coupling.other, coupling.otherStates);
        facts_.push_back(circuit_.formulas.implies(circuit_.at(coupling.process, coupling.state), allowed));
    }
    addLocalAndLinear();
}

bool Invariants::addTrapAgainst(const model::GlobalState& state) {
    const std::optional<Trap> trap = findTrap(live_, state);
    if (trap) {
        std::vector<Formula> inside;
        for (const auto& [process, states] : *trap) {
            inside.push_back(circuit_.atAny(process, states));
        }
        facts_.push_back(circuit_.formulas.any(inside));
    }
    return trap.has_value();
}

Formula networkInvariant(encode::Circuit& circuit, logic::Scope scope) {
    Invariants invariants(circuit, scope);
    invariants.addPairs();
    return circuit.formulas.either(circuit.inError, invariants.all());
}

} // namespace partialmodel::engine
