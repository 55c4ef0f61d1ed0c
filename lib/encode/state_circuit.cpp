#include "encode/state_circuit.hpp"

#include <algorithm>

namespace partialmodel::encode {

using namespace model;

StateCircuit::StateCircuit(const Task& task, logic::Scope& scope) : formulas(task.network().formulas), task_(task) {
    const Network& network = task.network();
    std::vector<std::vector<Formula>> offersOf(network.actions.size());
    for (ProcessId id = 0; id < network.processes.size(); ++id) {
        addProcess(id, scope);
        for (std::size_t index = 0; index < network.processes[id].alphabet.size(); ++index) {
            offersOf[network.processes[id].alphabet[index]].push_back(processes_[id].offers[index]);
        }
    }
    std::vector<Formula> urgent;
    for (ActionId action = 0; action < offersOf.size(); ++action) {
        enabled_.push_back(formulas.all(offersOf[action]));
        if (network.actions[action].urgent) {
            urgent.push_back(enabled_.back());
        }
    }
    const Formula calm = !formulas.any(urgent);
    for (ActionId action = 0; action < offersOf.size(); ++action) {
        if (!network.actions[action].urgent) {
            enabled_[action] = formulas.both(enabled_[action], calm);
        }
    }
}

const StateEncoding& StateCircuit::encodingOf(ProcessId process) const {
    // With two states, a second bit would only be the first's negation.
    const bool tiny = task_.network().processes[process].states.size() <= 2;
    return tiny || task_.options().encoding == Encoding::Binary ? binaryStates() : oneHotStates();
}

void StateCircuit::addProcess(ProcessId id, logic::Scope& scope) {
    const Process& process = task_.network().processes[id];
    ProcessFormulas& own = processes_.emplace_back();
    own.bits.resize(encodingOf(id).width(process.states.size()));
    std::ranges::generate(own.bits, [&] { return newBit(); });
    own.at = encodingOf(id).recognise(formulas, own.bits, process.states.size());

    for (const ProcessVariable& variable : process.variables) {
        std::ranges::generate(own.variables.emplace_back(variable.type.bits), [&] { return newBit(); });
    }
    for (const Effect& effect : process.effects) {
        own.conditions.push_back(truthOf(effect.condition, process.variables, own.variables, formulas));
    }

    std::vector<Cases> offering(process.alphabet.size());
    std::vector<Cases> failing(process.alphabet.size());
    for (const Transition& t : process.transitions) {
        scope.space().budget().tick(4);
        if (const Formula guard = allows(id, t, scope); guard != logic::never) {
            const std::size_t index = letter(id, t.action);
            offering[index].emplace_back(guard, t.from);
            if (t.to == errorState) {
                failing[index].emplace_back(guard, t.from);
            }
        }
    }
    for (std::size_t index = 0; index < offering.size(); ++index) {
        scope.space().budget().tick(4 * offering[index].size());
        own.offers.push_back(anyCase(id, std::move(offering[index])));
        own.fails.push_back(anyCase(id, std::move(failing[index])));
    }
}

Formula StateCircuit::anyCase(ProcessId process, Cases cases) {
    if (!std::ranges::is_sorted(cases)) {
        std::ranges::sort(cases);
    }
    cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
    std::vector<Formula> alternatives;
    std::vector<StateId> states;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        states.push_back(cases[index].second);
        if (index + 1 == cases.size() || cases[index + 1].first != cases[index].first) {
            alternatives.push_back(formulas.both(cases[index].first, atAny(process, states)));
            states.clear();
        }
    }
    return formulas.any(alternatives);
}

Formula StateCircuit::atAny(ProcessId process, const std::vector<StateId>& states) {
    // Naming the other states is shorter for a large set, such as the states in which a property forbids an action.
    const std::vector<Formula>& at = processes_[process].at;
    std::vector<Formula> named;
    if (2 * states.size() <= at.size()) {
        std::ranges::transform(states, std::back_inserter(named), [&](StateId state) { return at[state]; });
        return formulas.any(named);
    }
    auto member = states.begin();
    for (StateId state = 0; state < at.size(); ++state) {
        if (member != states.end() && *member == state) {
            ++member;
        } else {
            named.push_back(at[state]);
        }
    }
    return !formulas.any(named);
}

std::size_t StateCircuit::letter(ProcessId process, ActionId action) const {
    const std::vector<ActionId>& alphabet = task_.network().processes[process].alphabet;
    return std::ranges::lower_bound(alphabet, action) - alphabet.begin();
}

Formula StateCircuit::offers(ProcessId process, ActionId action) const {
    return processes_[process].offers[letter(process, action)];
}

Formula StateCircuit::fails(ProcessId process, ActionId action) const {
    return processes_[process].fails[letter(process, action)];
}

Formula StateCircuit::wellFormed() {
    std::vector<Formula> rules;
    for (ProcessId id = 0; id < processes_.size(); ++id) {
        rules.push_back(encodingOf(id).wellFormed(formulas, processes_[id].bits, processes_[id].at.size()));
    }
    return formulas.all(rules);
}

Formula StateCircuit::atEnd(ProcessId process) {
    const std::vector<LocalState>& states = task_.network().processes[process].states;
    Cases ends;
    for (StateId state = 0; state < states.size(); ++state) {
        if (states[state].finished != logic::never) {
            ends.emplace_back(states[state].finished, state);
        }
    }
    return anyCase(process, std::move(ends));
}

Formula StateCircuit::deadlocked() {
    std::vector<Formula> finished{Formula::constant(task_.network().canFinish)};
    for (ProcessId id = 0; id < processes_.size(); ++id) {
        if (task_.network().processes[id].mustFinish) {
            finished.push_back(atEnd(id));
        }
    }
    const Formula unfinished = !formulas.all(finished);
    return formulas.both(stuck(), unfinished);
}

Formula StateCircuit::canFail() {
    std::vector<Formula> ways;
    for (ProcessId id = 0; id < processes_.size(); ++id) {
        const std::vector<ActionId>& alphabet = task_.network().processes[id].alphabet;
        for (std::size_t index = 0; index < alphabet.size(); ++index) {
            ways.push_back(formulas.both(processes_[id].fails[index], enabled_[alphabet[index]]));
        }
    }
    return formulas.any(ways);
}

std::vector<StateId> StateCircuit::decode(const logic::Evaluation& truth) const {
    std::vector<StateId> state;
    state.reserve(processes_.size());
    for (const ProcessFormulas& process : processes_) {
        state.push_back(static_cast<StateId>(std::ranges::find_if(process.at, std::cref(truth)) - process.at.begin()));
    }
    return state;
}

} // namespace partialmodel::encode
