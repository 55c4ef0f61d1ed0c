#include "ltl/formula.hpp"

#include <algorithm>
#include <map>
#include <set>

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

std::optional<Premise> asPremise(const Violation& violation, NodeId id) {
    const auto inner = [&](NodeId node, Op outer, Op nested) {
        std::optional<NodeId> body = violation.bodyOf(node, outer);
        body = body ? violation.bodyOf(*body, nested) : body;
        return body && violation.isPropositional[*body] ? body : std::nullopt;
    };
    Premise premise{id};
    for (const NodeId part : violation.nodes[id].op == Op::Or ? violation.nodes[id].operands : std::vector{id}) {
        const std::optional<NodeId> settles = inner(part, Op::Until, Op::Release);
        const std::optional<NodeId> recurs = inner(part, Op::Release, Op::Until);
        if (settles && !premise.settles) {
            premise.settles = settles;
        } else if (recurs && !premise.recurs) {
            premise.recurs = recurs;
        } else {
            return std::nullopt;
        }
    }
    return premise;
}

void separatePremises(Violation& violation) {
    std::set<NodeId> conjuncts{violation.root};
    for (auto id = conjuncts.rbegin(); id != conjuncts.rend(); ++id) {
        const Node& node = violation.nodes[*id];
        if (node.op == Op::And && !violation.isPropositional[*id]) {
            conjuncts.insert(node.operands.begin(), node.operands.end());
        } else if (const std::optional<Premise> premise = asPremise(violation, *id)) {
            violation.premises.push_back(*premise);
        } else {
            violation.rest.push_back(*id);
        }
    }
    std::ranges::reverse(violation.rest);
    // One costs the automaton little, and the plain search for loops is quicker.
    if (violation.premises.size() < 2) {
        violation.premises.clear();
        violation.rest = {violation.root};
    }
}

} // namespace

std::optional<NodeId> Violation::bodyOf(NodeId node, Op op) const {
    if (nodes[node].op != op) {
        return std::nullopt;
    }
    const Node& left = nodes[nodes[node].operands[0]];
    const bool fits = left.op == Op::Rigid && left.condition == logic::Formula::constant(op == Op::Until);
    return fits ? std::optional(nodes[node].operands[1]) : std::nullopt;
}

std::optional<NodeId> Violation::badPosition() const {
    const std::optional<NodeId> body = bodyOf(root, Op::Until);
    return body && isPropositional[*body] ? body : std::nullopt;
}

model::Run withObservers(const Violation& violation, const model::Run& run) {
    model::Run observed;
    std::vector<model::Move> moves;
    for (std::size_t step = 0; step < run.size(); ++step) {
        const auto [action, own] = run[step];
        moves.assign(own.begin(), own.end());
        std::erase_if(moves, [&](const model::Move& move) { return move.process >= violation.firstObserver; });
        for (model::ProcessId index = 0; violation.sees[action] && index < violation.fluents.size(); ++index) {
            if (std::ranges::binary_search(violation.fluents[index].initiating, action)) {
                moves.push_back({violation.firstObserver + index, 1});
            } else if (std::ranges::binary_search(violation.fluents[index].terminating, action)) {
                moves.push_back({violation.firstObserver + index, 0});
            }
        }
        observed.append(action, moves);
    }
    return observed;
}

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
                violation.fluents.push_back(property.fluents[node.observer]);
                network.processes.push_back(observerOf(violation.fluents.back(), network.formulas));
            }
            node.observer = entry->second;
        }
        for (const model::ActionId action :
             node.op == Op::Fluent ? network.processes[node.observer].alphabet : node.actions) {
            violation.sees[action] = true;
        }
        const auto isPropositional = [&](NodeId id) { return violation.isPropositional[id]; };
        violation.isPropositional.push_back(node.op < Op::Next && std::ranges::all_of(node.operands, isPropositional));
    }
    separatePremises(violation);
    return violation;
}

} // namespace partialmodel::ltl
