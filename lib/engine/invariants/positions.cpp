#include "engine/invariants/positions.hpp"

#include <set>

namespace partialmodel::engine {

using logic::Formula;

std::vector<Formula> truthAfter(std::span<const model::ActionId> actions, std::span<const ltl::Node> nodes,
                                const ltl::Violation& violation, encode::StateCircuit& circuit) {
    const auto valueOf = [&](const ltl::Node& node) {
        const model::Fluent& fluent = violation.fluents[node.observer - violation.firstObserver];
        for (auto action = actions.rbegin(); action != actions.rend(); ++action) {
            const bool initiates = std::ranges::binary_search(fluent.initiating, *action);
            if (initiates || std::ranges::binary_search(fluent.terminating, *action)) {
                return Formula::constant(initiates);
            }
        }
        const ltl::Violation& observed = *circuit.task().violation();
        const std::size_t index = &observed == &violation
                                      ? node.observer - violation.firstObserver
                                      : std::ranges::find(observed.fluents, fluent) - observed.fluents.begin();
        return circuit.at(observed.firstObserver + index, 1);
    };
    std::vector<Formula> truth;
    std::vector<Formula> parts;
    for (const ltl::Node& node : nodes) {
        parts.clear();
        std::ranges::transform(node.operands, std::back_inserter(parts), [&](ltl::NodeId id) { return truth[id]; });
        Formula value = node.condition;
        if (node.op == ltl::Op::Fluent) {
            value = valueOf(node);
        } else if (node.op == ltl::Op::Actions) {
            value = Formula::constant(!actions.empty() && std::ranges::binary_search(node.actions, actions.back()));
        } else if (node.op == ltl::Op::And || node.op == ltl::Op::Or) {
            value = node.op == ltl::Op::And ? circuit.formulas.all(parts) : circuit.formulas.any(parts);
        }
        truth.push_back(node.negated ? !value : value);
    }
    return truth;
}

/// Most positions are the idle position of the state that they lead to. Those after an action that the formula names
/// are not, and a step into ERROR leads to no state.
Formula badPositionNear(const ltl::Violation& violation, encode::StateCircuit& circuit, const Budget& budget) {
    std::set<model::ActionId> named;
    for (const ltl::Node& node : violation.nodes) {
        named.insert(node.actions.begin(), node.actions.end());
    }
    std::map<model::ActionId, std::vector<Formula>> failures;
    for (model::ProcessId id = 0; id < violation.firstObserver; ++id) {
        for (const model::ActionId action : circuit.task().network().processes[id].alphabet) {
            if (violation.sees[action] && circuit.fails(id, action) != logic::never) {
                failures[action].push_back(circuit.fails(id, action));
            }
        }
    }
    for (const model::ActionId action : named) {
        failures[action] = {logic::always};
    }
    const ltl::NodeId bad = *violation.badPosition();
    std::vector<Formula> ways{truthAfter({}, violation.nodes, violation, circuit)[bad]};
    for (const auto& [action, conditions] : failures) {
        budget.tick(8 * violation.nodes.size());
        ways.push_back(
            circuit.formulas.all(std::array{circuit.enabled(action), circuit.formulas.any(conditions),
                                            truthAfter({&action, 1}, violation.nodes, violation, circuit)[bad]}));
    }
    return circuit.formulas.any(ways);
}

} // namespace partialmodel::engine
