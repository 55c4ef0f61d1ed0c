#include "model/network.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace partialmodel::model {
namespace {

auto orderOf(const Transition& transition) {
    return std::tuple(transition.from, transition.action, transition.to, transition.effect);
}

void require(bool promise, const std::string& subject, const char* fault) {
    if (!promise) {
        throw std::logic_error(subject + ' ' + fault);
    }
}

} // namespace

std::span<const Transition> Process::leaving(StateId state) const {
    const auto found = std::ranges::equal_range(transitions, state, {}, &Transition::from);
    return {found.begin(), found.end()};
}

std::span<const Transition> Process::leaving(StateId state, ActionId action) const {
    const auto keyOf = [](StateId from, ActionId on) { return std::uint64_t{from} << 32U | on; };
    const auto keyOfTransition = [&](const Transition& t) { return keyOf(t.from, t.action); };
    const auto first = std::ranges::lower_bound(transitions, keyOf(state, action), {}, keyOfTransition);
    return {first, std::find_if(first, transitions.end(),
                                [&](const Transition& t) { return t.from != state || t.action != action; })};
}

bool Network::hasPriority() const {
    return std::ranges::any_of(actions, &Action::urgent) && !std::ranges::all_of(actions, &Action::urgent);
}

bool Network::hasVariables() const {
    return std::ranges::any_of(processes, [](const Process& process) { return !process.variables.empty(); });
}

std::vector<std::vector<ProcessId>> Network::participants() const {
    std::vector<std::vector<ProcessId>> result(actions.size());
    for (ProcessId process = 0; process < processes.size(); ++process) {
        for (const ActionId action : processes[process].alphabet) {
            result[action].push_back(process);
        }
    }
    return result;
}

void normalise(Process& process, logic::Formulas& formulas) {
    std::vector<Transition>& transitions = process.transitions;
    const auto before = [](const Transition& a, const Transition& b) { return orderOf(a) < orderOf(b); };
    if (!std::ranges::is_sorted(transitions, before)) {
        std::ranges::stable_sort(transitions, before);
    }
    std::vector<ActionId>& alphabet = process.alphabet;
    std::ranges::sort(alphabet);
    const std::size_t declared = alphabet.size();

    std::size_t kept = 0;
    for (const Transition& next : transitions) {
        if (!std::ranges::binary_search(std::span(alphabet).first(declared), next.action)) {
            alphabet.push_back(next.action);
        }
        if (kept > 0 && orderOf(transitions[kept - 1]) == orderOf(next)) {
            transitions[kept - 1].guard = formulas.either(transitions[kept - 1].guard, next.guard);
        } else if (next.guard != logic::never) {
            transitions[kept++] = next;
        }
    }
    transitions.resize(kept);
    std::ranges::sort(alphabet);
    alphabet.erase(std::unique(alphabet.begin(), alphabet.end()), alphabet.end());
    alphabet.shrink_to_fit();
}

void validate(const Network& network) {
    std::vector<const Process*> lastOwner(network.actions.size());
    for (const Process& process : network.processes) {
        const std::string& name = process.name;
        require(std::ranges::adjacent_find(process.alphabet, std::greater_equal()) == process.alphabet.end(), name,
                "has its alphabet out of order");
        for (const ActionId action : process.alphabet) {
            lastOwner.at(action) = &process;
        }
        require(process.effects.empty() || !process.variables.empty(), name, "has effects, but no variables");
        for (const ProcessVariable& variable : process.variables) {
            require(variable.type.bits >= 1 && variable.type.bits <= 32, variable.name, "has no type");
        }
        require(!process.starts.empty(), name, "has no start");
        for (const Start& start : process.starts) {
            require(start.state < process.states.size(), name, "starts in no state");
        }
        const Transition* previous = nullptr;
        for (const Transition& t : process.transitions) {
            require(previous == nullptr || orderOf(*previous) < orderOf(t), name, "has transitions out of order");
            require(t.from < process.states.size() && (t.to < process.states.size() || t.to == errorState), name,
                    "has a transition without a state");
            require(lastOwner.at(t.action) == &process, name, "has a transition outside its alphabet");
            require(t.effect <= process.effects.size(), name, "has a transition with an unknown effect");
            previous = &t;
        }
    }
    for (ActionId action = 0; action < lastOwner.size(); ++action) {
        require(lastOwner[action] != nullptr, network.actions[action].name, "is in no alphabet");
    }
}

} // namespace partialmodel::model
