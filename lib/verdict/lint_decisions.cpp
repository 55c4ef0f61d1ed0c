#include "logic/scope.hpp"
#include "lts/reduce.hpp"
#include "verdict/lint.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <set>

namespace partialmodel::verdict {
namespace {

using logic::Formula;
using logic::VariableId;
using model::Network;

Network withoutDead(Network network, const TransitionFlags& dead) {
    for (model::ProcessId id = 0; id < network.processes.size(); ++id) {
        model::Process& process = network.processes[id];
        const std::vector<bool> live = liveStates(process, dead[id]);
        for (std::size_t at = 0; at < process.transitions.size(); ++at) {
            if (dead[id][at] || !live[process.transitions[at].from]) {
                process.transitions[at].guard = logic::never;
            }
        }
        for (model::StateId state = 0; state < live.size(); ++state) {
            process.states[state].finished = live[state] ? process.states[state].finished : logic::never;
        }
        normalise(process, network.formulas);
    }
    return network;
}

/// Every condition that behaviour or a formula depends on.
std::set<Formula> conditionsOf(const Network& network, const std::vector<model::Property>& properties) {
    std::set<Formula> conditions;
    const auto add = [&](const auto& parts, auto condition) {
        for (const auto& part : parts) {
            conditions.insert(part.*condition);
        }
    };
    for (const model::Process& process : network.processes) {
        add(process.starts, &model::Start::guard);
        add(process.transitions, &model::Transition::guard);
        add(process.states, &model::LocalState::finished);
    }
    for (const model::Property& property : properties) {
        if (const auto* formula = property.as<model::Temporal>()) {
            add(formula->nodes, &model::Temporal::Node::condition);
            add(formula->fluents, &model::Fluent::initially);
        }
    }
    return conditions;
}

} // namespace

std::vector<VariableId> findIdleDecisions(const model::PartialModel& model, model::Designs& designs,
                                          const TransitionFlags& dead) {
    if (std::ranges::all_of(model.decisions, &model::Decision::isFeature)) {
        return {};
    }
    // Merging the states that behave alike joins the guards of two branches that do the same.
    const Budget& budget = designs.space.budget();
    const Network pruned = withoutDead(model.network, dead);
    const lts::MergedStates merged(pruned, budget);
    logic::DesignSpace space(merged.network().formulas, designs.space.order(), budget);
    logic::Scope scope(space, space.copy(designs.space, designs.all));
    const std::vector<logic::ValueSet> values = designs.possibleValues();
    const auto isOpen = [&](VariableId id) { return values[id].size() > 1 || values[id][0].size() > 1; };
    const auto openDecisionsOf = [&](logic::DesignSet set) {
        std::vector<VariableId> open;
        for (const logic::DesignSet node : space.nodesUnder(set)) {
            if (const VariableId id = space.variable(node); isOpen(id)) {
                open.push_back(id);
            }
        }
        return open;
    };

    // One more member stands for the behaviour.
    const std::size_t behaviour = values.size();
    boost::disjoint_sets_with_storage<> tied(behaviour + 1);
    for (const Formula condition : conditionsOf(merged.network(), model.properties)) {
        for (const VariableId decision : openDecisionsOf(scope.of(condition))) {
            tied.union_set(std::size_t{decision}, behaviour);
        }
    }
    for (const model::Constraint& constraint : model.constraints) {
        // Where Φ_M was too large for a diagram, a single constraint may be as well.
        std::vector<VariableId> decisions = designs.solver() == nullptr
                                                ? openDecisionsOf(space.of(constraint.holds))
                                                : model.network.formulas.support(constraint.holds);
        budget.tick(10 * decisions.size());
        std::erase_if(decisions, std::not_fn(isOpen));
        for (const VariableId decision : decisions) {
            tied.union_set(std::size_t{decision}, std::size_t{decisions.front()});
        }
    }
    std::vector<VariableId> idle;
    for (VariableId id = 0; id < values.size(); ++id) {
        if (!model.decisions[id].isFeature && isOpen(id) &&
            tied.find_set(std::size_t{id}) != tied.find_set(behaviour)) {
            idle.push_back(id);
        }
    }
    return idle;
}

} // namespace partialmodel::verdict
