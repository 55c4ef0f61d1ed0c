#include "engine/invariants/live_parts.hpp"
#include "logic/reachability.hpp"
#include "logic/substitute.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace partialmodel::engine {

using namespace model;
using logic::DesignSet;

std::span<const Transition* const> LiveProcess::leaving(StateId state) const {
    const auto found = std::ranges::equal_range(transitions, state, {}, &Transition::from);
    return {found.begin(), found.end()};
}

LiveParts::LiveParts(const Network& network, logic::Scope& scope)
    : network_(network), conditions_(logic::withVariablesOf(network.formulas)), participants_(network.participants()) {
    for (const Process& process : network.processes) {
        scope.space().budget().tick(process.transitions.size());
        LiveProcess& live = processes_.emplace_back();
        for (const Start& start : process.starts) {
            if (scope.simplify(start.guard) != logic::never) {
                live.starts.push_back(start.state);
            }
        }
        for (const Transition& transition : process.transitions) {
            if (transition.to != errorState && scope.simplify(transition.guard) != logic::never) {
                live.transitions.push_back(&transition);
            }
        }
    }
    dropUnreachable(scope);
}

/// An action can happen once each participant has reached a state that offers it.
void LiveParts::dropUnreachable(logic::Scope& scope) {
    std::vector<std::size_t> awaited(participants_.size());
    std::ranges::transform(participants_, awaited.begin(), &std::vector<ProcessId>::size);
    std::vector<std::vector<std::pair<ProcessId, StateId>>> blocked(participants_.size());
    std::vector<std::pair<ProcessId, StateId>> pending;
    std::vector<std::vector<bool>> reached;
    std::vector<std::vector<bool>> offered;
    for (ProcessId id = 0; id < processes_.size(); ++id) {
        reached.emplace_back(network_.processes[id].states.size());
        offered.emplace_back(network_.processes[id].alphabet.size());
        for (const StateId start : processes_[id].starts) {
            pending.emplace_back(id, start);
        }
    }
    while (!pending.empty()) {
        scope.space().budget().tick(8);
        const auto [id, state] = pending.back();
        pending.pop_back();
        if (reached[id][state]) {
            continue;
        }
        reached[id][state] = true;
        const std::vector<ActionId>& alphabet = network_.processes[id].alphabet;
        for (const Transition* t : processes_[id].leaving(state)) {
            const std::size_t letter = std::ranges::lower_bound(alphabet, t->action) - alphabet.begin();
            awaited[t->action] -= offered[id][letter] ? 0 : 1;
            offered[id][letter] = true;
            blocked[t->action].emplace_back(id, t->to);
            if (awaited[t->action] == 0) {
                pending.insert(pending.end(), blocked[t->action].begin(), blocked[t->action].end());
                blocked[t->action].clear();
            }
        }
    }
    for (ProcessId id = 0; id < processes_.size(); ++id) {
        std::erase_if(processes_[id].transitions, [&](const Transition* t) { return awaited[t->action] != 0; });
        findConditions(id, scope);
    }
}

void LiveParts::findConditions(ProcessId id, logic::Scope& scope) {
    logic::DesignSpace& space = scope.space();
    LiveProcess& live = processes_[id];
    std::vector<DesignSet> reached(network_.processes[id].states.size(), logic::noDesigns);
    logic::Reachability flow(space, reached);
    for (const Start& start : network_.processes[id].starts) {
        flow.reach(start.state, scope.of(start.guard));
    }
    flow.run([&](StateId from, DesignSet designs) {
        for (const Transition* t : live.leaving(from)) {
            flow.reach(t->to, space.both(designs, scope.of(t->guard)));
        }
    });
    std::erase_if(live.transitions, [&](const Transition* t) {
        return space.both(reached[t->from], scope.of(t->guard)) == logic::noDesigns;
    });

    std::map<DesignSet, logic::Formula> written{{logic::noDesigns, logic::never}, {logic::allDesigns, logic::always}};
    live.reachedIn.clear();
    for (const DesignSet designs : reached) {
        if (!written.contains(designs)) {
            written[designs] = space.toFormula(designs, conditions_);
        }
        live.reachedIn.push_back(written[designs]);
    }
}

std::size_t LiveParts::transitionCount() const {
    std::size_t count = 0;
    for (const LiveProcess& process : processes_) {
        count += process.transitions.size();
    }
    return count;
}

std::vector<Coupling> LiveParts::refineByPairs(logic::Scope& scope, const Tuning::Invariants& tuning) {
    PairSearch search{scope.space().budget(), tuning.largestPair, tuning.pairWork};
    std::set<std::pair<ProcessId, ProcessId>> pairs;
    for (const std::vector<ProcessId>& parties : participants_) {
        for (std::size_t second = 0; parties.size() <= tuning.mostPartnersForPairs && second < parties.size();
             ++second) {
            for (std::size_t first = 0; first < second; ++first) {
                pairs.emplace(parties[first], parties[second]);
            }
        }
        search.workLeft += tuning.pairWorkPerAction;
    }
    bool dropped = true;
    for (int round = 0; dropped && round < tuning.pairRounds && search.workLeft > 0; ++round) {
        dropped = false;
        search.couplings.clear();
        for (auto pair = pairs.begin(); pair != pairs.end() && search.workLeft > 0; ++pair) {
            dropped = searchPair(pair->first, pair->second, search) || dropped;
        }
        dropUnreachable(scope);
    }
    return std::move(search.couplings);
}

/// Other processes are taken to allow everything. Returns whether a transition was dropped.
bool LiveParts::searchPair(ProcessId first, ProcessId second, PairSearch& search) {
    const std::array ids{first, second};
    const std::array sides{&processes_[first], &processes_[second]};
    const std::size_t width = sides[1]->reachedIn.size();
    if (sides[0]->reachedIn.size() * width > search.largestProduct) {
        return false;
    }
    std::vector<bool> seen(sides[0]->reachedIn.size() * width);
    std::vector<std::array<StateId, 2>> pending;
    const auto visit = [&](std::array<StateId, 2> pair) {
        if (!seen[pair[0] * width + pair[1]]) {
            seen[pair[0] * width + pair[1]] = true;
            pending.push_back(pair);
        }
    };
    for (const StateId left : sides[0]->starts) {
        for (const StateId right : sides[1]->starts) {
            visit({left, right});
        }
    }
    std::array used{std::vector<bool>(sides[0]->transitions.size()), std::vector<bool>(sides[1]->transitions.size())};
    while (!pending.empty()) {
        const std::array<StateId, 2> from = pending.back();
        pending.pop_back();
        for (const std::size_t side : {0, 1}) {
            const std::size_t other = 1 - side;
            for (const Transition* const& t : sides.at(side)->leaving(from.at(side))) {
                search.budget.tick(4);
                --search.workLeft;
                std::array<StateId, 2> to = from;
                to.at(side) = t->to;
                bool possible = !std::ranges::binary_search(participants_[t->action], ids.at(other));
                if (possible) {
                    visit(to);
                }
                for (const Transition* partner : std::ranges::equal_range(sides.at(other)->leaving(from.at(other)),
                                                                          t->action, {}, &Transition::action)) {
                    possible = true;
                    to.at(other) = partner->to;
                    visit(to);
                }
                if (possible) {
                    used.at(side)[&t - sides.at(side)->transitions.data()] = true;
                }
            }
        }
    }
    for (StateId left = 0; left < sides[0]->reachedIn.size(); ++left) {
        Coupling coupling{first, left, second};
        bool informative = false;
        for (StateId right = 0; right < width; ++right) {
            if (seen[left * width + right]) {
                coupling.otherStates.push_back(right);
            } else {
                informative = informative || (sides[0]->isLive(left) && sides[1]->isLive(right));
            }
        }
        if (informative) {
            search.couplings.push_back(std::move(coupling));
        }
    }
    std::size_t dropped = 0;
    for (const std::size_t side : {0, 1}) {
        std::vector<const Transition*>& transitions = sides.at(side)->transitions;
        for (std::size_t index = 0; index < transitions.size(); ++index) {
            transitions[index] = used.at(side)[index] ? transitions[index] : nullptr;
        }
        dropped += std::erase(transitions, nullptr);
    }
    return dropped > 0;
}

} // namespace partialmodel::engine
