#include "ltl/formula.hpp"

#include <algorithm>
#include <map>

namespace partialmodel::ltl {
namespace {

using model::Temporal;

model::Process observerOf(const model::Fluent& fluent, logic::Formulas& formulas) {
    model::Process process{.name = fluent.name, .role = model::Role::Property, .states = {{"false"}, {"true"}}};
    process.starts = {{0, !fluent.initially}, {1, fluent.initially}};
    std::erase_if(process.starts, [](const model::Start& start) { return start.guard == logic::never; });
    for (const model::StateId from : {0, 1}) {
        for (const model::ActionId action : fluent.initiating) {
            process.transitions.push_back({from, action, 1});
        }
        for (const model::ActionId action : fluent.terminating) {
            process.transitions.push_back({from, action, 0});
        }
    }
    normalise(process, formulas);
    return process;
}

/// Builds each subformula in both polarities, with equal nodes shared and constants folded.
class Normaliser {
public:
    struct Pair {
        NodeId holds;
        NodeId fails;
        Pair operator!() const { return {fails, holds}; }
    };

    Pair convert(const Temporal::Node& node, const std::vector<Pair>& earlier) {
        std::vector<Pair> parts;
        parts.reserve(node.operands.size());
        for (const std::uint32_t operand : node.operands) {
            parts.push_back(earlier[operand]);
        }
        switch (node.op) {
        case Temporal::Op::Rigid:
            return {add({.condition = node.condition}), add({.condition = !node.condition})};
        case Temporal::Op::Fluent:
            return atom({.op = Op::Fluent, .observer = node.fluent});
        case Temporal::Op::Actions:
            return node.actions.empty() ? !truth_ : atom({.op = Op::Actions, .actions = node.actions});
        case Temporal::Op::Not:
            return !parts[0];
        case Temporal::Op::And:
            return all(parts);
        case Temporal::Op::Or:
            std::ranges::transform(parts, parts.begin(), [](Pair part) { return !part; });
            return !all(parts);
        case Temporal::Op::Implies:
            return !all({parts[0], !parts[1]});
        case Temporal::Op::Iff:
            return all({!all({parts[0], !parts[1]}), !all({!parts[0], parts[1]})});
        case Temporal::Op::Next:
            return {add({Op::Next, {parts[0].holds}}), add({Op::Next, {parts[0].fails}})};
        case Temporal::Op::Always:
            return !until(truth_, !parts[0]);
        case Temporal::Op::Eventually:
            return until(truth_, parts[0]);
        case Temporal::Op::Until:
            return until(parts[0], parts[1]);
        case Temporal::Op::WeakUntil:
            return !until(!parts[1], all({!parts[0], !parts[1]}));
        }
        throw std::logic_error("unknown temporal operator");
    }

    /// The nodes under `root`, renumbered.
    std::vector<Node> extract(NodeId root) {
        std::vector<bool> used(root + 1);
        used[root] = true;
        for (NodeId id = root + 1; id-- > 0;) {
            for (const NodeId operand : nodes_[id].operands) {
                used[operand] = used[operand] || used[id];
            }
        }
        std::vector<Node> kept;
        std::vector<NodeId> number(used.size());
        for (NodeId id = 0; id <= root; ++id) {
            if (used[id]) {
                number[id] = static_cast<NodeId>(kept.size());
                for (NodeId& operand : kept.emplace_back(nodes_[id]).operands) {
                    operand = number[operand];
                }
            }
        }
        return kept;
    }

private:
    NodeId add(const Node& node) {
        const auto [entry, isNew] = numbers_.emplace(node, static_cast<NodeId>(nodes_.size()));
        if (isNew) {
            nodes_.push_back(node);
        }
        return entry->second;
    }

    Pair atom(Node node) {
        const NodeId holds = add(node);
        node.negated = true;
        return {holds, add(node)};
    }

    Pair all(const std::vector<Pair>& parts) {
        Node conjunction{Op::And};
        Node disjunction{Op::Or};
        for (const Pair part : parts) {
            if (part.holds == truth_.fails) {
                return !truth_;
            }
            if (part.holds != truth_.holds) {
                conjunction.operands.push_back(part.holds);
                disjunction.operands.push_back(part.fails);
            }
        }
        if (conjunction.operands.size() <= 1) {
            return conjunction.operands.empty() ? truth_ : Pair{conjunction.operands[0], disjunction.operands[0]};
        }
        return {add(conjunction), add(disjunction)};
    }

    Pair until(Pair left, Pair right) {
        if (nodes_[right.holds].op == Op::Rigid) {
            return right;
        }
        return {add({Op::Until, {left.holds, right.holds}}), add({Op::Release, {left.fails, right.fails}})};
    }

    std::vector<Node> nodes_;
    std::map<Node, NodeId> numbers_;
    Pair truth_{add({.condition = logic::always}), add({.condition = logic::never})};
};

} // namespace

bool Violation::uses(Op op) const {
    return std::ranges::find(nodes, op, &Node::op) != nodes.end();
}

Violation observe(model::Network& network, const Temporal& property) {
    Normaliser normaliser;
    std::vector<Normaliser::Pair> converted;
    converted.reserve(property.nodes.size());
    for (const Temporal::Node& node : property.nodes) {
        converted.push_back(normaliser.convert(node, converted));
    }
    Violation violation{normaliser.extract(converted.back().fails)};
    violation.root = static_cast<NodeId>(violation.nodes.size() - 1);
    violation.firstObserver = static_cast<model::ProcessId>(network.processes.size());
    violation.sees.resize(network.actions.size());

    std::map<std::uint32_t, model::ProcessId> observers;
    for (Node& node : violation.nodes) {
        if (node.op == Op::Fluent) {
            const auto [entry, isNew] = observers.emplace(node.observer, network.processes.size());
            if (isNew) {
                network.processes.push_back(observerOf(property.fluents[node.observer], network.formulas));
            }
            node.observer = entry->second;
        }
        for (const model::ActionId action :
             node.op == Op::Fluent ? network.processes[node.observer].alphabet : node.actions) {
            violation.sees[action] = true;
        }
    }
    return violation;
}

} // namespace partialmodel::ltl
