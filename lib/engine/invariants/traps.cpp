#include "engine/invariants/traps.hpp"

#include <algorithm>
#include <numeric>

namespace partialmodel::engine {
namespace {

using namespace model;
using Places = std::vector<std::vector<bool>>;

class TrapSearch {
public:
    TrapSearch(const LiveParts& live, const Budget& budget)
        : live_(live), budget_(budget), onAction_(live.network().actions.size()) {
        for (ProcessId id = 0; id < live.processes().size(); ++id) {
            for (const Transition* t : live.processes()[id].transitions) {
                std::vector<Party>& parties = onAction_[t->action];
                if (parties.empty() || parties.back().process != id) {
                    parties.push_back({id});
                }
                parties.back().transitions.push_back(t);
            }
        }
    }

    /// The largest trap without the local states of `state`.
    Places largestAvoiding(const GlobalState& state) const {
        Places places = filled(true);
        for (ProcessId id = 0; id < state.size(); ++id) {
            places[id][state[id]] = false;
        }
        // A state goes if an action can leave it while no participant enters the trap.
        std::vector<ProcessId> shrunk(state.size());
        std::iota(shrunk.begin(), shrunk.end(), 0);
        std::vector<bool> queued(state.size(), true);
        while (!shrunk.empty()) {
            const ProcessId next = shrunk.back();
            shrunk.pop_back();
            queued[next] = false;
            for (const ActionId action : live_.network().processes[next].alphabet) {
                if (entering(action, places) != nullptr) {
                    continue;
                }
                for (const Party& party : onAction_[action]) {
                    budget_.tick(party.transitions.size());
                    for (const Transition* t : party.transitions) {
                        if (places[party.process][t->from] && !places[party.process][t->to]) {
                            places[party.process][t->from] = false;
                            if (!queued[party.process]) {
                                queued[party.process] = true;
                                shrunk.push_back(party.process);
                            }
                        }
                    }
                }
            }
        }
        return places;
    }

    /// Grows a trap from one process's starts, with only as much of `largest` as it needs.
    Trap grow(ProcessId seed, const Places& largest) const {
        Places chosen = filled(false);
        std::vector<std::pair<ProcessId, StateId>> pending;
        Trap trap;
        const auto choose = [&](ProcessId id, StateId state) {
            if (!chosen[id][state]) {
                chosen[id][state] = true;
                trap[id].push_back(state);
                pending.push_back({id, state});
            }
        };
        for (const StateId start : live_.processes()[seed].starts) {
            choose(seed, start);
        }
        while (!pending.empty()) {
            const auto [id, state] = pending.back();
            pending.pop_back();
            for (const Transition* t : live_.processes()[id].leaving(state)) {
                if (chosen[id][t->to] || entering(t->action, chosen) != nullptr) {
                    continue;
                }
                if (largest[id][t->to]) {
                    choose(id, t->to);
                    continue;
                }
                const Party& partner = *entering(t->action, largest);
                for (const Transition* theirs : partner.transitions) {
                    choose(partner.process, theirs->to);
                }
            }
        }
        for (auto& [id, states] : trap) {
            std::ranges::sort(states);
        }
        return trap;
    }

private:
    struct Party {
        ProcessId process;
        std::vector<const Transition*> transitions;
    };

    Places filled(bool value) const {
        Places places;
        for (const LiveProcess& process : live_.processes()) {
            places.emplace_back(process.reachedIn.size(), value);
        }
        return places;
    }

    /// A participant that this action always takes into `places`.
    const Party* entering(ActionId action, const Places& places) const {
        budget_.tick(4 * onAction_[action].size());
        const auto found = std::ranges::find_if(onAction_[action], [&](const Party& party) {
            return std::ranges::all_of(party.transitions,
                                       [&](const Transition* t) { return places[party.process][t->to]; });
        });
        return found == onAction_[action].end() ? nullptr : &*found;
    }

    const LiveParts& live_;
    const Budget& budget_;
    std::vector<std::vector<Party>> onAction_;
};

} // namespace

std::optional<Trap> findTrap(const LiveParts& live, const GlobalState& state, const Budget& budget) {
    const TrapSearch search(live, budget);
    const Places largest = search.largestAvoiding(state);
    for (ProcessId id = 0; id < state.size(); ++id) {
        if (std::ranges::all_of(live.processes()[id].starts, [&](StateId start) { return largest[id][start]; })) {
            return search.grow(id, largest);
        }
    }
    return std::nullopt;
}

} // namespace partialmodel::engine
