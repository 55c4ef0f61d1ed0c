#include "conform/rounds.hpp"

#include <utility>

namespace partialmodel::java {

using logic::noDesigns;
using model::StateId;
using model::Transition;

Rounds::Rounds(const Architecture& architecture, std::size_t thread, const model::Network& network,
               logic::DesignSpace& space)
    : architecture_(architecture), thread_(architecture.threads[thread]), process_(network.processes[thread_.process]),
      space_(space) {
    for (const model::ActionId action : process_.alphabet) {
        if (architecture.calls[action]) {
            mentioned_.insert(architecture.calls[action]->callee);
            if (!architecture.calls[action]->value.empty()) {
                withValue_.insert(architecture.calls[action]->callee);
            }
        }
    }
    findEndlessStates();
}

std::optional<Callee> Rounds::callOf(const Transition& transition) const {
    const std::optional<Architecture::Call>& call = architecture_.calls[transition.action];
    return call ? std::optional(call->callee) : std::nullopt;
}

void Rounds::findEndlessStates() {
    std::vector<std::vector<const Transition*>> arriving(process_.states.size());
    for (const Transition& transition : process_.transitions) {
        if (transition.to != model::errorState) {
            arriving[transition.to].push_back(&transition);
        }
    }
    Reach canRest;
    std::set<StateId> open;
    for (StateId state = 0; state < process_.states.size(); ++state) {
        if (extend(canRest, state, space_.of(thread_.betweenRounds[state]))) {
            open.insert(state);
        }
    }
    while (!open.empty()) {
        const StateId state = open.extract(std::prev(open.end())).value();
        for (const Transition* transition : arriving[state]) {
            if (extend(canRest, transition->from, space_.both(canRest[state], space_.of(transition->guard)))) {
                open.insert(transition->from);
            }
        }
    }
    for (StateId state = 0; state < process_.states.size(); ++state) {
        endless_.push_back(space_.complement(canRest[state]));
    }
}

std::set<Entry> Rounds::entries() const {
    std::set<Entry> found;
    for (const Architecture::Behaviour& behaviour : thread_.behaviours) {
        if (behaviour.entry) {
            found.insert({*behaviour.entry, false});
            continue;
        }
        std::set<StateId> seen{behaviour.start, model::errorState};
        for (std::vector<StateId> open{behaviour.start}; !open.empty();) {
            const StateId state = open.back();
            open.pop_back();
            for (const Transition& transition : process_.leaving(state)) {
                if (const std::optional<Callee> call = callOf(transition)) {
                    found.insert({*call, true});
                } else if (transition.to != 0 && seen.insert(transition.to).second) {
                    open.push_back(transition.to);
                }
            }
        }
    }
    return found;
}

StageId Rounds::intern(Stage stage) {
    const auto [entry, isNew] = ids_.try_emplace(std::move(stage), stages_.size());
    if (isNew) {
        stages_.push_back(&entry->first);
    }
    return entry->second;
}

bool Rounds::extend(Reach& reach, StateId state, DesignSet designs) {
    space_.budget().tick(10);
    if (designs == noDesigns || state == model::errorState) {
        return false;
    }
    DesignSet& known = reach[state];
    const DesignSet before = std::exchange(known, space_.either(known, designs));
    return known != before;
}

DesignSet Rounds::close(Reach& reach) {
    DesignSet endsRound = noDesigns;
    std::vector<StateId> open;
    for (const auto& [state, designs] : reach) {
        open.push_back(state);
    }
    while (!open.empty()) {
        const StateId state = open.back();
        open.pop_back();
        for (const Transition& transition : process_.leaving(state)) {
            if (callOf(transition) || transition.to == model::errorState) {
                continue;
            }
            const DesignSet designs = space_.both(reach[state], space_.of(transition.guard));
            endsRound = space_.either(endsRound, space_.both(designs, space_.of(thread_.betweenRounds[transition.to])));
            if (extend(reach, transition.to, designs)) {
                open.push_back(transition.to);
            }
        }
    }
    return endsRound;
}

Rounds::Branches Rounds::split(const Reach& reach, DesignSet madeRound) {
    std::vector<DesignSet> reaching;
    for (const auto& [state, designs] : reach) {
        reaching.push_back(designs);
    }
    std::vector<std::pair<Stage, DesignSet>> parts{{Stage{}, space_.any(std::move(reaching))}};
    const auto divide = [&](DesignSet designs, auto mark) {
        space_.budget().tick(20 * parts.size());
        for (std::size_t index = parts.size(); index-- > 0;) {
            const DesignSet inside = space_.both(parts[index].second, designs);
            if (inside == noDesigns) {
                continue;
            }
            if (inside != parts[index].second) {
                parts.emplace_back(Stage(parts[index].first), space_.minus(parts[index].second, inside));
                parts[index].second = inside;
            }
            mark(parts[index].first);
        }
    };
    for (const auto& [state, designs] : reach) {
        divide(designs, [at = state](Stage& stage) { stage.states.push_back(at); });
    }
    divide(madeRound, [](Stage& stage) { stage.hasMadeRound = true; });
    Branches branches;
    for (auto& [stage, designs] : parts) {
        if (designs != noDesigns) {
            branches.emplace_back(intern(std::move(stage)), designs);
        }
    }
    return branches;
}

/// Where a round can do without calls, it is made before the first.
Rounds::Branches Rounds::start(DesignSet designs) {
    Reach reach;
    extend(reach, 0, designs);
    const DesignSet madeRound = space_.either(close(reach), space_.of(process_.states[0].finished));
    return split(reach, madeRound);
}

const Rounds::Branches& Rounds::after(StageId from, Callee call, const std::string& value, DesignSet designs) {
    const Stage& before = stage(from);
    const auto [entry, isNew] = steps_.try_emplace({from, call, value, designs});
    if (!isNew) {
        return entry->second;
    }
    Reach reach;
    DesignSet madeRound = before.hasMadeRound ? logic::allDesigns : noDesigns;
    for (const StateId state : before.states) {
        for (const Transition& transition : process_.leaving(state)) {
            if (callOf(transition) == call && transition.to != model::errorState &&
                architecture_.calls[transition.action]->fits(value)) {
                const DesignSet taking = space_.both(designs, space_.of(transition.guard));
                extend(reach, transition.to, taking);
                // A thread that never starts again makes its rounds in the loop that it has entered.
                const DesignSet endsRound =
                    space_.either(space_.of(thread_.betweenRounds[transition.to]), endless_[state]);
                madeRound = space_.either(madeRound, space_.both(taking, endsRound));
            }
        }
    }
    madeRound = space_.either(madeRound, close(reach));
    return entry->second = split(reach, madeRound);
}

DesignSet Rounds::atRest(StageId id) {
    DesignSet designs = noDesigns;
    for (const StateId state : stage(id).states) {
        designs = space_.either(designs, space_.of(thread_.betweenRounds[state]));
    }
    return designs;
}

std::set<Callee> Rounds::expected(StageId id, DesignSet designs) {
    std::set<Callee> calls;
    for (const StateId state : stage(id).states) {
        for (const Transition& transition : process_.leaving(state)) {
            if (callOf(transition) && space_.both(designs, space_.of(transition.guard)) != noDesigns) {
                calls.insert(*callOf(transition));
            }
        }
    }
    return calls;
}

} // namespace partialmodel::java
