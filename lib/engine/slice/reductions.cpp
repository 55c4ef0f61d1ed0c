#include "engine/slice/reductions.hpp"

#include <map>
#include <set>

namespace partialmodel::engine {
namespace {

using namespace model;

bool reachesError(const Process& process) {
    return std::ranges::count(process.transitions, errorState, &Transition::to) > 0;
}

void leaveOut(Process& process) {
    process = {.name = process.name, .role = process.role, .states = {{}}};
}

/// The actions that a process takes in every location and design, and never into ERROR.
std::set<ActionId> alwaysAccepted(const Process& process) {
    std::map<ActionId, std::set<StateId>> offeredIn;
    std::set<ActionId> failing;
    for (const Transition& t : process.transitions) {
        if (t.to == errorState) {
            failing.insert(t.action);
        } else if (t.guard == logic::always) {
            offeredIn[t.action].insert(t.from);
        }
    }
    std::set<ActionId> accepted;
    for (const auto& [action, states] : offeredIn) {
        if (states.size() == process.states.size() && !failing.contains(action)) {
            accepted.insert(action);
        }
    }
    return accepted;
}

/// Whether the follower can always take part in what the leader does, whichever way it has chosen before.
bool isImplied(const Process& follower, const Process& leader, const Budget& budget) {
    std::set<std::pair<StateId, StateId>> seen;
    std::vector<std::pair<StateId, StateId>> pending;
    const auto visit = [&](StateId first, StateId second) {
        if (seen.emplace(first, second).second) {
            pending.emplace_back(first, second);
        }
    };
    for (const Start& first : leader.starts) {
        for (const Start& second : follower.starts) {
            visit(first.state, second.state);
        }
    }
    while (!pending.empty()) {
        const auto [first, second] = pending.back();
        pending.pop_back();
        for (const Transition& t : leader.leaving(first)) {
            budget.tick(16);
            const std::span<const Transition> replies = follower.leaving(second, t.action);
            const bool isShared = std::ranges::binary_search(follower.alphabet, t.action);
            if (isShared && std::ranges::count(replies, logic::always, &Transition::guard) == 0) {
                return false;
            }
            if (t.to != errorState && !isShared) {
                visit(t.to, second);
            }
            for (std::size_t index = 0; t.to != errorState && index < replies.size(); ++index) {
                visit(t.to, replies[index].to);
            }
        }
    }
    return true;
}

/// Null if there would be more than `most`.
std::optional<std::vector<Transition>> withoutPrivateSteps(const Process& process, const std::vector<bool>& isPrivate,
                                                           std::size_t most, const Budget& budget) {
    std::vector<Transition> transitions;
    std::vector<bool> isReached(process.states.size());
    std::vector<StateId> pending;
    std::ranges::transform(process.starts, std::back_inserter(pending), &Start::state);
    for (std::size_t work = 0; !pending.empty();) {
        const StateId from = pending.back();
        pending.pop_back();
        if (from == errorState || isReached[from]) {
            continue;
        }
        isReached[from] = true;
        std::set<StateId> closure{from};
        for (std::vector<StateId> open{from}; !open.empty();) {
            const StateId state = open.back();
            open.pop_back();
            for (const Transition& t : process.leaving(state)) {
                budget.tick(8);
                if (++work > most) {
                    return std::nullopt;
                }
                if (!isPrivate[t.action]) {
                    transitions.emplace_back(t).from = from;
                    pending.push_back(t.to);
                } else if (closure.insert(t.to).second) {
                    open.push_back(t.to);
                }
            }
        }
    }
    return transitions;
}

} // namespace

std::vector<bool> keepCone(Network& network, const std::vector<bool>& seen, bool keepsErrors) {
    const std::vector<std::vector<ProcessId>> participants = network.participants();
    std::vector<std::set<ActionId>> accepted;
    std::vector<ActionId> pending;
    for (const Process& process : network.processes) {
        accepted.push_back(alwaysAccepted(process));
        for (const Transition& t : process.transitions) {
            if (seen[t.action] || (keepsErrors && t.to == errorState)) {
                pending.push_back(t.action);
            }
        }
    }
    std::vector<bool> kept(network.processes.size());
    std::vector<bool> matters(network.actions.size());
    while (!pending.empty()) {
        const ActionId action = pending.back();
        pending.pop_back();
        if (matters[action]) {
            continue;
        }
        matters[action] = true;
        // An action needs one participant, even if none can refuse it.
        const bool isFree =
            std::ranges::all_of(participants[action], [&](ProcessId id) { return accepted[id].contains(action); });
        for (const ProcessId id : participants[action]) {
            if (!kept[id] && (isFree ? id == participants[action][0] : !accepted[id].contains(action))) {
                kept[id] = true;
                for (const Transition& t : network.processes[id].transitions) {
                    if (t.to != t.from && t.to != errorState) {
                        pending.push_back(t.action);
                    }
                }
            }
        }
    }
    for (ProcessId id = 0; id < kept.size(); ++id) {
        Process& process = network.processes[id];
        std::erase_if(process.transitions, [&](const Transition& t) { return !matters[t.action]; });
        std::erase_if(process.alphabet, [&](ActionId action) { return !matters[action]; });
        if (!kept[id]) {
            leaveOut(process);
        }
    }
    return kept;
}

void dropImplied(Network& network, std::vector<bool>& kept, const Budget& budget, const Tuning::Slicing& tuning) {
    const std::vector<std::vector<ProcessId>> participants = network.participants();
    for (ProcessId id = 0; id < kept.size(); ++id) {
        Process& follower = network.processes[id];
        const auto implies = [&](ProcessId other) {
            const Process& leader = network.processes[other];
            budget.tick(8);
            return other != id && leader.states.size() * follower.states.size() <= tuning.largestPair &&
                   std::ranges::includes(leader.alphabet, follower.alphabet) && isImplied(follower, leader, budget);
        };
        if (!follower.alphabet.empty() && !reachesError(follower) &&
            std::ranges::any_of(participants[follower.alphabet[0]], implies)) {
            leaveOut(follower);
            kept[id] = false;
        }
    }
}

std::vector<bool> joinPrivateSteps(Network& network, const std::vector<bool>& seen, const Budget& budget,
                                   const Tuning::Slicing& tuning) {
    const std::vector<std::vector<ProcessId>> participants = network.participants();
    std::vector<bool> joined(network.actions.size());
    for (Process& process : network.processes) {
        for (const ActionId action : process.alphabet) {
            joined[action] = participants[action].size() == 1 && !seen[action];
        }
        for (const Transition& t : process.transitions) {
            joined[t.action] = joined[t.action] && t.guard == logic::always && t.to != errorState;
        }
        if (auto transitions =
                withoutPrivateSteps(process, joined, tuning.mostGrowth * process.transitions.size(), budget)) {
            process.transitions = std::move(*transitions);
            std::erase_if(process.alphabet, [&](ActionId action) { return joined[action]; });
            normalise(process, network.formulas);
        } else {
            for (const ActionId action : process.alphabet) {
                joined[action] = false;
            }
        }
    }
    return joined;
}

} // namespace partialmodel::engine
