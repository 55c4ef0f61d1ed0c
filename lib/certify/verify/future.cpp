#include "certify/verify/future.hpp"

#include "certify/verify/replay.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace partialmodel::proof {
namespace {

using namespace model;

/// Locations in all the states of a terminal set.
constexpr std::size_t maxTerminalSetSize = 5'000'000;

std::vector<std::vector<StateId>> targetsOf(const TraceEnd& end, const std::vector<StateId>& state, ActionId action,
                                            const Budget& budget) {
    const auto isPresent = [&](const Transition& t) { return end.truth(t.guard); };
    const auto choicesOf = [&](ProcessId id) { return end.subject.network.processes[id].leaving(state[id], action); };
    budget.tick(8);
    if (!std::ranges::all_of(end.subject.participants[action],
                             [&](ProcessId id) { return std::ranges::any_of(choicesOf(id), isPresent); })) {
        return {};
    }
    std::vector<std::vector<StateId>> targets{state};
    for (const ProcessId id : end.subject.participants[action]) {
        for (const std::vector<StateId>& partial : std::exchange(targets, {})) {
            budget.tick(state.size());
            for (const Transition& t : choicesOf(id)) {
                if (isPresent(t)) {
                    targets.emplace_back(partial)[id] = t.to;
                }
            }
        }
    }
    return targets;
}

bool allReachTheFirst(const std::vector<std::vector<std::size_t>>& sources) {
    std::set<std::size_t> reaching{0};
    for (std::vector<std::size_t> pending{0}; !pending.empty();) {
        const std::size_t next = pending.back();
        pending.pop_back();
        std::ranges::copy_if(sources[next], std::back_inserter(pending),
                             [&](std::size_t source) { return reaching.insert(source).second; });
    }
    return reaching.size() == sources.size();
}

} // namespace

FrozenPart::FrozenPart(const TraceEnd& end, logic::Formulas& formulas, const Budget& budget)
    : isFrozen(end.state.size(), true), isRefused(end.subject.network.actions.size()) {
    const Network& network = end.subject.network;
    const auto refuserOf = [&](ActionId action) {
        budget.tick(8 * end.subject.participants[action].size());
        return std::ranges::find_if(end.subject.participants[action], [&](ProcessId id) {
            return isFrozen[id] && std::ranges::none_of(network.processes[id].leaving(end.state[id], action),
                                                        std::cref(end.truth), &Transition::guard);
        });
    };
    std::vector<ActionId> pending(isRefused.size());
    std::iota(pending.begin(), pending.end(), 0);
    while (!pending.empty()) {
        const ActionId action = pending.back();
        pending.pop_back();
        if (refuserOf(action) == end.subject.participants[action].end()) {
            for (const ProcessId id : end.subject.participants[action]) {
                if (isFrozen[id]) {
                    isFrozen[id] = false;
                    pending.insert(pending.end(), network.processes[id].alphabet.begin(),
                                   network.processes[id].alphabet.end());
                }
            }
        }
    }
    std::vector<Formula> refusals;
    for (ActionId action = 0; action < isRefused.size(); ++action) {
        if (const auto refuser = refuserOf(action); refuser != end.subject.participants[action].end()) {
            isRefused[action] = true;
            refusals.push_back(!offers(network.processes[*refuser], end.state[*refuser], action, formulas));
        }
    }
    holdsIn = formulas.all(refusals);
}

TerminalSet::TerminalSet(const TraceEnd& end, const std::vector<Fluent>& fluents, const std::vector<bool>& values,
                         logic::Formulas& formulas, const Budget& budget) {
    const Network& network = end.subject.network;
    using State = std::pair<std::vector<StateId>, std::vector<bool>>;
    std::map<State, std::size_t> numbers{{{end.state, values}, 0}};
    std::vector<const State*> states{&numbers.begin()->first};
    std::vector<std::vector<std::size_t>> sources(1);
    std::set<std::pair<ProcessId, StateId>> locations;
    for (std::size_t from = 0; from < states.size(); ++from) {
        const auto& [state, before] = *states[from];
        if (std::ranges::count(state, errorState) > 0 || states.size() * state.size() > maxTerminalSetSize) {
            throw Refusal("the loop of a trace does not lie in a terminal set that can be searched");
        }
        for (ProcessId id = 0; id < state.size(); ++id) {
            locations.emplace(id, state[id]);
        }
        const bool hasUrgent = std::ranges::any_of(end.subject.urgent, [&, &here = state](ActionId action) {
            return !targetsOf(end, here, action, budget).empty();
        });
        for (ActionId action = 0; action < network.actions.size(); ++action) {
            for (std::vector<StateId>& target : hasUrgent && !network.actions[action].urgent
                                                    ? std::vector<std::vector<StateId>>()
                                                    : targetsOf(end, state, action, budget)) {
                std::vector<bool> after = before;
                for (std::size_t id = 0; id < fluents.size(); ++id) {
                    after[id] = std::ranges::binary_search(fluents[id].initiating, action) ||
                                (before[id] && !std::ranges::binary_search(fluents[id].terminating, action));
                }
                positions.emplace(action, after);
                const auto [entry, isNew] = numbers.emplace(State(std::move(target), std::move(after)), states.size());
                if (isNew) {
                    states.push_back(&entry->first);
                    sources.emplace_back();
                }
                sources[entry->second].push_back(from);
            }
        }
    }
    if (!allReachTheFirst(sources)) {
        throw Refusal("the loop of a trace does not lie in a terminal set");
    }
    std::vector<Formula> sameGuards;
    for (const auto& [id, state] : locations) {
        for (const Transition& t : network.processes[id].leaving(state)) {
            sameGuards.push_back(end.truth(t.guard) ? t.guard : !t.guard);
        }
    }
    holdsIn = formulas.all(sameGuards);
}

/// A run takes each step of the set infinitely often. So a proposition that holds somewhere in it keeps coming.
Monitor::Values almostSureIn(const TerminalSet& set, const Monitor& monitor, logic::Formulas& formulas,
                             const Budget& budget) {
    using Op = Monitor::Op;
    Monitor::Values always(monitor.nodes.size(), logic::always);
    Monitor::Values often(monitor.nodes.size(), logic::never);
    for (const auto& [action, values] : set.positions) {
        budget.tick(8 * monitor.nodes.size());
        Monitor::Values fluents;
        std::ranges::transform(values, std::back_inserter(fluents), &Formula::constant);
        const auto happens = [taken = action](const std::vector<ActionId>& actions) {
            return Formula::constant(std::ranges::binary_search(actions, taken));
        };
        const Monitor::Values truth = monitor.truth(formulas, happens, fluents, nullptr);
        for (std::size_t id = 0; id < truth.size(); ++id) {
            always[id] = formulas.both(always[id], truth[id]);
            often[id] = formulas.either(often[id], truth[id]);
        }
    }
    std::vector<bool> isTemporal;
    for (const Monitor::Node& node : monitor.nodes) {
        const std::size_t id = isTemporal.size();
        isTemporal.push_back(node.op >= Op::Next ||
                             std::ranges::any_of(node.operands, [&](std::uint32_t part) { return isTemporal[part]; }));
        if (!isTemporal[id]) {
            continue;
        }
        Monitor::Values each;
        Monitor::Values eachOften;
        for (const std::uint32_t operand : node.operands) {
            each.push_back(always[operand]);
            eachOften.push_back(often[operand]);
        }
        if (node.op == Op::And) {
            // One part may come and go, if the others always hold.
            always[id] = formulas.all(each);
            for (std::size_t index = 0; index < each.size(); ++index) {
                Monitor::Values others = each;
                others[index] = eachOften[index];
                eachOften[index] = formulas.all(others);
            }
            often[id] = formulas.any(eachOften);
        } else if (node.op == Op::Or) {
            always[id] = formulas.any(each);
            often[id] = formulas.any(eachOften);
        } else {
            const Formula waits = node.op == Op::Until ? formulas.both(each[0], eachOften[1]) : logic::never;
            always[id] = formulas.either(each.back(), waits);
            often[id] = node.op == Op::Release ? always[id] : eachOften.back();
        }
    }
    return always;
}

} // namespace partialmodel::proof
