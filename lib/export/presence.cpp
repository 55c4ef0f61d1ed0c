#include "export/presence.hpp"
#include "logic/reachability.hpp"

#include <algorithm>
#include <map>

namespace partialmodel::exporting {

using logic::DesignSet;
using logic::noDesigns;

bool isUnnamed(const model::LocalState& state) {
    return state.name.empty() || state.name.find(' ') != std::string::npos;
}

bool isOpen(logic::Scope& scope, logic::Formula guard, DesignSet given) {
    return scope.meets(scope.space().minus(given, scope.of(guard)));
}

Presence::Presence(const model::Process& process, logic::Scope& scope) : states(process.states.size(), noDesigns) {
    logic::DesignSpace& space = scope.space();
    const auto given = [&](DesignSet designs, logic::Formula guard) {
        space.budget().tick(5);
        const DesignSet left = space.both(designs, scope.of(guard));
        return left == designs || scope.meets(left) ? left : noDesigns;
    };
    logic::Reachability flow(space, states);
    for (const model::Start& start : process.starts) {
        flow.reach(start.state, starts.emplace_back(scope.of(start.guard)));
    }
    transitions.resize(process.transitions.size(), noDesigns);
    flow.run([&](model::StateId state, DesignSet here) {
        for (const model::Transition& transition : process.leaving(state)) {
            const DesignSet designs = given(here, transition.guard);
            transitions[&transition - process.transitions.data()] = designs;
            if (transition.to != model::errorState) {
                flow.reach(transition.to, designs);
            }
        }
    });
    for (model::StateId state = 0; state < states.size(); ++state) {
        ends.push_back(given(states[state], process.states[state].finished));
    }
}

bool Presence::hasEnd() const {
    return std::ranges::any_of(ends, [](DesignSet designs) { return designs != noDesigns; });
}

std::vector<Bundle> Presence::bundles(const model::Process& process, model::StateId from, const Budget& budget) const {
    budget.tick();
    std::vector<Bundle> found;
    std::map<std::pair<model::StateId, DesignSet>, std::size_t> places;
    for (const model::Transition& transition : process.leaving(from)) {
        budget.tick(10);
        if (const DesignSet designs = transitions[&transition - process.transitions.data()]; designs != noDesigns) {
            const auto [place, fresh] = places.try_emplace({transition.to, designs}, found.size());
            if (fresh) {
                found.push_back({{}, transition.to, transition.guard, designs});
            }
            found[place->second].actions.push_back(transition.action);
        }
    }
    return found;
}

} // namespace partialmodel::exporting
