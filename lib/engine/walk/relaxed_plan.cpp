#include "engine/walk/relaxed_plan.hpp"

namespace partialmodel::engine {

using namespace model;

RelaxedPlan::RelaxedPlan(const Simulator& simulator) : simulator_(simulator), firstParty_{0} {
    const Network& network = simulator.network();
    for (ActionId action = 0; action < network.actions.size(); ++action) {
        firstParty_.push_back(firstParty_.back() + simulator.participants(action).size());
    }
    for (ProcessId id = 0; id < network.processes.size(); ++id) {
        firstPlace_.push_back(firstEdge_.size());
        for (StateId state = 0; state < network.processes[id].states.size(); ++state) {
            firstEdge_.push_back(edges_.size());
            for (const Transition& t : network.processes[id].leaving(state)) {
                const std::span<const ProcessId> parties = simulator.participants(t.action);
                const auto place = static_cast<std::uint32_t>(std::ranges::lower_bound(parties, id) - parties.begin());
                edges_.push_back({&t, id, firstParty_[t.action] + place});
            }
        }
    }
    firstEdge_.push_back(edges_.size());
}

void RelaxedPlan::measure(std::mt19937_64& random) {
    simulator_.space().budget().tick(2 * edges_.size() + firstParty_.size());
    steps_.clear();
    places_.assign(firstEdge_.size() - 1, {});
    sources_.assign(firstParty_.back(), none);
    actions_.assign(firstParty_.size() - 1, {});
    queue_.clear();
    for (ProcessId id = 0; id < firstPlace_.size(); ++id) {
        places_[queue_.emplace_back(0, firstPlace_[id] + simulator_.state()[id]).second].cost = 0;
    }
    const std::uint64_t salt = random();
    while (!queue_.empty()) {
        std::ranges::pop_heap(queue_, std::greater());
        const auto [cost, place] = queue_.back();
        queue_.pop_back();
        for (std::uint32_t index = firstEdge_[place]; cost == places_[place].cost && index < firstEdge_[place + 1];
             ++index) {
            Edge& edge = edges_[index];
            const ActionId id = edge.transition->action;
            if (!simulator_.holds(edge.transition->guard)) {
                continue;
            }
            Action& action = actions_[id];
            edge.next = std::exchange(action.waiting, index);
            if (sources_[edge.party] == none) {
                sources_[edge.party] = place;
                if (++action.offering == firstParty_[id + 1] - firstParty_[id]) {
                    action.cost = static_cast<double>(1 + mix(salt, id) % 4);
                    for (std::uint32_t party = firstParty_[id]; party < firstParty_[id + 1]; ++party) {
                        action.cost += places_[sources_[party]].cost;
                    }
                    action.cost = std::min(action.cost, std::numeric_limits<double>::max());
                }
            }
            for (; action.cost != unreachable && action.waiting != none; action.waiting = edges_[action.waiting].next) {
                follow(edges_[action.waiting]);
            }
        }
    }
}

void RelaxedPlan::follow(const Edge& edge) {
    const Transition& t = *edge.transition;
    if (t.to == errorState) {
        return;
    }
    const PlaceId from = firstPlace_[edge.process] + t.from;
    const PlaceId to = firstPlace_[edge.process] + t.to;
    const double cost = actions_[t.action].cost + (places_[from].cost - places_[sources_[edge.party]].cost);
    if (cost < places_[to].cost) {
        places_[to] = {cost, t.action, from};
        queue_.emplace_back(cost, to);
        std::ranges::push_heap(queue_, std::greater());
    }
}

void RelaxedPlan::want(ActionId action) {
    if (actions_[action].cost == unreachable) {
        return;
    }
    for (std::uint32_t party = firstParty_[action]; party < firstParty_[action + 1]; ++party) {
        planFor(sources_[party]);
    }
    steps_.push_back({action, std::nullopt});
}

void RelaxedPlan::want(ProcessId process, StateId location) {
    planFor(firstPlace_[process] + location);
}

/// Depth first, so that a step comes right after those that it needs.
void RelaxedPlan::planFor(PlaceId goal) {
    const auto processOf = [&](PlaceId place) {
        return static_cast<ProcessId>(std::ranges::upper_bound(firstPlace_, place) - firstPlace_.begin() - 1);
    };
    for (std::vector<std::pair<PlaceId, bool>> stack{{goal, false}}; !stack.empty();) {
        const auto [id, isReady] = stack.back();
        stack.pop_back();
        Place& place = places_[id];
        const ProcessId process = processOf(id);
        if (isReady) {
            // One step serves all its participants.
            const bool isPlanned = std::exchange(actions_[place.action].isPlanned, true);
            const auto parties =
                std::span(sources_).subspan(firstParty_[place.action], simulator_.participants(place.action).size());
            if (!isPlanned || std::ranges::find(parties, place.from) == parties.end()) {
                steps_.push_back({place.action, Move{process, id - firstPlace_[process]}});
            }
        } else if (place.from != none && !std::exchange(place.isPlanned, true)) {
            stack.emplace_back(id, true);
            for (std::uint32_t party = firstParty_[place.action]; party < firstParty_[place.action + 1]; ++party) {
                stack.emplace_back(processOf(sources_[party]) == process ? place.from : sources_[party], false);
            }
        }
    }
}

} // namespace partialmodel::engine
