#include "engine/liveness/ranking.hpp"

#include "lts/components.hpp"

#include <numeric>

namespace partialmodel::engine {

using namespace model;
using logic::Formula;

namespace {

/// A process can always get to where it waits for others, and may not get back from there without them.
StateId afterPrivateSteps(const LiveParts& live, ProcessId id, StateId start) {
    const LiveProcess& process = live.processes()[id];
    const auto isPrivate = [&](const Transition* t) {
        return t->guard == logic::always && live.participants(t->action).size() == 1;
    };
    StateId state = start;
    for (std::size_t steps = 0; steps < process.reachedIn.size(); ++steps) {
        const auto leaving = process.leaving(state);
        if (leaving.empty() || !std::ranges::all_of(leaving, isPrivate)) {
            return state;
        }
        state = leaving[0]->to;
    }
    return start;
}

} // namespace

LocalComponents localComponents(const LiveParts& live, const Budget& budget) {
    LocalComponents components;
    for (const LiveProcess& process : live.processes()) {
        lts::Lts skeleton;
        for (StateId state = 0; state < process.reachedIn.size(); ++state) {
            for (const Transition* t : process.leaving(state)) {
                skeleton.add(lts::tau, t->to);
            }
            skeleton.closeState();
        }
        components.push_back(lts::tauComponents(skeleton, budget).of);
    }
    return components;
}

Ranking rankingOf(const LiveParts& live, const LocalComponents& components, std::size_t processes) {
    Ranking ranking;
    std::vector<std::size_t> partners(processes);
    for (ProcessId id = 0; id < processes; ++id) {
        for (const ActionId action : live.network().processes[id].alphabet) {
            partners[id] +=
                std::ranges::lower_bound(live.participants(action), processes) - live.participants(action).begin() - 1;
        }
        const std::vector<std::uint32_t>& component = components[id];
        std::vector<std::vector<StateId>> sources(component.size());
        std::vector<bool> needsHome(component.size(), true);
        for (const Transition* t : live.processes()[id].transitions) {
            sources[t->to].push_back(t->from);
            needsHome[component[t->from]] = needsHome[component[t->from]] && component[t->from] == component[t->to];
        }
        constexpr auto unknown = ~std::uint32_t{0};
        std::vector<std::uint32_t>& height = ranking.heights.emplace_back(component.size(), unknown);
        std::vector<StateId> queue;
        for (StateId state = 0; state < component.size(); ++state) {
            if (needsHome[component[state]]) {
                needsHome[component[state]] = false;
                height[queue.emplace_back(afterPrivateSteps(live, id, state))] = 0;
            }
        }
        for (std::size_t next = 0; next < queue.size(); ++next) {
            for (const StateId source : sources[queue[next]]) {
                if (height[source] == unknown) {
                    height[source] = height[queue[next]] + 1;
                    queue.push_back(source);
                }
            }
        }
    }
    ranking.order.resize(processes);
    std::iota(ranking.order.begin(), ranking.order.end(), 0);
    std::ranges::stable_sort(ranking.order, std::greater(), [&](ProcessId id) { return partners[id]; });
    return ranking;
}

PathRules::PathRules(const Ranking& ranking, encode::StateCircuit& circuit, logic::Scope& scope)
    : ranking_(ranking), circuit_(circuit), scope_(scope), placeInOrder_(ranking.order.size()),
      participants_(circuit.task().plainNetwork().participants()) {
    for (std::size_t place = 0; place < ranking.order.size(); ++place) {
        const ProcessId id = ranking.order[place];
        placeInOrder_[id] = place;
        for (const Transition& t : circuit.task().network().processes[id].transitions) {
            scope.space().budget().tick(8);
            if (t.to != errorState) {
                sources_[{id, t.action}].push_back(t.from);
            }
        }
    }
}

PathRules::Ways PathRules::waysOf(ProcessId id, const std::vector<ActionId>& actions) {
    logic::Formulas& formulas = circuit_.formulas;
    Ways ways;
    for (const StateId source : sources_[{id, actions.front()}]) {
        ways[{source, source}] = logic::always;
    }
    for (const ActionId action : actions) {
        for (const auto& [ends, designs] : std::exchange(ways, {})) {
            scope_.space().budget().tick(16);
            for (const Transition& t : circuit_.task().network().processes[id].leaving(ends.second, action)) {
                if (t.to != errorState) {
                    Formula& known = ways.try_emplace({ends.first, t.to}, logic::never).first->second;
                    known = formulas.either(known, formulas.both(designs, scope_.simplify(t.guard)));
                }
            }
        }
    }
    return ways;
}

Formula PathRules::startsAny(ProcessId id, const Ways& ways, std::int64_t mostRise) {
    std::map<Formula, std::vector<StateId>> byDesigns;
    for (const auto& [ends, designs] : ways) {
        if (std::int64_t{ranking_.heights[id][ends.second]} - ranking_.heights[id][ends.first] <= mostRise) {
            if (std::vector<StateId>& starts = byDesigns[designs]; starts.empty() || starts.back() != ends.first) {
                starts.push_back(ends.first);
            }
        }
    }
    std::vector<Formula> cases;
    for (const auto& [designs, starts] : byDesigns) {
        cases.push_back(circuit_.formulas.both(designs, circuit_.atAny(id, starts)));
    }
    return circuit_.formulas.any(cases);
}

PathRules::Rule PathRules::of(std::span<const ActionId> path) {
    std::map<std::size_t, std::vector<ActionId>, std::greater<>> parts;
    for (const ActionId action : path) {
        for (const ProcessId id : participants_[action]) {
            parts[placeInOrder_[id]].push_back(action);
        }
    }
    // From the last process up: the rank falls if this one descends, or if it does not rise and the later ones descend.
    logic::Formulas& formulas = circuit_.formulas;
    Rule rule{logic::always, logic::never};
    for (const auto& [place, actions] : parts) {
        const ProcessId id = ranking_.order[place];
        const Ways ways = waysOf(id, actions);
        const Formula falls = formulas.both(startsAny(id, ways, -1), rule.follows);
        rule.descends = formulas.either(falls, formulas.both(startsAny(id, ways, 0), rule.descends));
        rule.follows = formulas.both(startsAny(id, ways, std::numeric_limits<std::int64_t>::max()), rule.follows);
    }
    return rule;
}

} // namespace partialmodel::engine
