#include "model/pending_fluents.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::model {

std::optional<Property> withPendingFluents(const Property& property) {
    const auto* original = property.as<Temporal>();
    if (original == nullptr) {
        return std::nullopt;
    }
    const std::vector<Temporal::Node>& nodes = original->nodes;
    const auto operandOf = [&](const Temporal::Node* node, Temporal::Op op, std::size_t index) {
        return node != nullptr && node->op == op ? &nodes[node->operands[index]] : nullptr;
    };
    Temporal formula = *original;
    const auto add = [&](Temporal::Node node) {
        formula.nodes.push_back(std::move(node));
        return static_cast<std::uint32_t>(formula.nodes.size() - 1);
    };
    Temporal::Node whole{Temporal::Op::And};
    std::set<std::uint32_t> conjuncts{static_cast<std::uint32_t>(nodes.size() - 1)};
    for (auto id = conjuncts.rbegin(); id != conjuncts.rend(); ++id) {
        const Temporal::Node* implication = operandOf(&nodes[*id], Temporal::Op::Always, 0);
        const Temporal::Node* request = operandOf(implication, Temporal::Op::Implies, 0);
        const Temporal::Node* response =
            operandOf(operandOf(implication, Temporal::Op::Implies, 1), Temporal::Op::Eventually, 0);
        if (nodes[*id].op == Temporal::Op::And) {
            conjuncts.insert(nodes[*id].operands.begin(), nodes[*id].operands.end());
        } else if (response != nullptr && request->op == Temporal::Op::Actions &&
                   response->op == Temporal::Op::Actions) {
            Fluent pending{.name = "pending " + std::to_string(*id), .terminating = response->actions};
            std::ranges::set_difference(request->actions, response->actions, std::back_inserter(pending.initiating));
            std::uint32_t node =
                add({.op = Temporal::Op::Fluent, .fluent = static_cast<std::uint32_t>(formula.fluents.size())});
            formula.fluents.push_back(std::move(pending));
            for (const Temporal::Op op : {Temporal::Op::Not, Temporal::Op::Eventually, Temporal::Op::Always}) {
                node = add({op, {node}});
            }
            whole.operands.push_back(node);
        } else {
            whole.operands.push_back(*id);
        }
    }
    add(std::move(whole));
    return formula.fluents.size() > original->fluents.size()
               ? std::optional(Property{property.name, std::move(formula)})
               : std::nullopt;
}

} // namespace partialmodel::model
