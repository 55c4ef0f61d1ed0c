#include "syntax/decision_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace partialmodel::syntax {

void DecisionTable::declare(const DecisionDefinition& definition) {
    std::size_t count = 0;
    Scope scope;
    evaluator_.expand(definition.indices, scope, [&](const std::string&) {
        if (indices_.size() + ++count > maxDecisions) {
            evaluator_.fail(definition.name.span,
                            fmt::format("the model has more than the limit of {} decisions", maxDecisions));
        }
    });
    std::vector<Value> indices;
    add(definition, {}, indices);
}

void DecisionTable::add(const DecisionDefinition& definition, const Scope& scope, std::vector<Value>& indices) {
    if (indices.size() < definition.indices.parts.size()) {
        const Label next{{definition.indices.parts[indices.size()]}};
        for (const auto& [index, inner] : evaluator_.instances(next, scope)) {
            indices.push_back(valueOfLabel(index));
            add(definition, inner, indices);
            indices.pop_back();
        }
        return;
    }
    logic::Interval values;
    if (!definition.bounds.empty()) {
        const Span where = definition.bounds.front().span;
        const Domain domain =
            evaluator_.domain({LabelPart::Kind::Index, definition.name.text, definition.bounds, {}, where}, scope);
        if (!std::holds_alternative<logic::Interval>(domain)) {
            evaluator_.fail(
                where, "a decision's values are a range of numbers or a list such as {Block, Shed}, and not a set");
        }
        values = std::get<logic::Interval>(domain);
        if (values.size() > model::maxDecisionValues) {
            evaluator_.fail(where,
                            fmt::format("a decision has at most the limit of {} values", model::maxDecisionValues));
        }
    }
    std::map<int, std::string> valueNames = namesOfValues(definition);
    if (!valueNames.empty()) {
        values = {0, valueNames.rbegin()->first};
    }
    std::string name = definition.name.text;
    for (const Value& index : indices) {
        name += fmt::format("[{}]", toSource(index));
    }
    if (conditions_.findDecision(name)) {
        evaluator_.fail(definition.name.span, fmt::format("the decision {} is declared twice", name));
    }
    evaluator_.model().addDecision({.name = std::move(name),
                                    .valueNames = std::move(valueNames),
                                    .where = definition.name.span.begin,
                                    .isDeclared = true},
                                   values);
    indices_.push_back(indices);
}

std::map<int, std::string> DecisionTable::namesOfValues(const DecisionDefinition& definition) const {
    std::map<int, std::string> names;
    std::set<std::string_view> seen;
    for (const Name& value : definition.valueNames) {
        evaluator_.budget().tick(20);
        if (!seen.insert(value.text).second) {
            evaluator_.fail(value.span, fmt::format("two values of {} are named {}", definition.name.text, value.text));
        }
        if (seen.size() > model::maxDecisionValues) {
            evaluator_.fail(value.span,
                            fmt::format("a decision has at most the limit of {} values", model::maxDecisionValues));
        }
        names.emplace(static_cast<int>(names.size()), value.text);
    }
    return names;
}

void DecisionTable::declare(const model::Decision& decision) {
    if (conditions_.findDecision(decision.name)) {
        evaluator_.fail({decision.where}, fmt::format("the decision {} is declared twice", decision.name));
    }
    evaluator_.model().addDecision(decision, {0, 1});
    indices_.emplace_back();
}

void DecisionTable::checkNames() const {
    for (const model::Decision& decision : evaluator_.model().decisions) {
        if (evaluator_.find(decision.name, {}) != nullptr) {
            evaluator_.fail({decision.where}, fmt::format("{} is both a decision and a constant", decision.name));
        }
    }
}

std::vector<logic::VariableId> DecisionTable::order() const {
    std::vector<logic::VariableId> order(indices_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order,
                             [&](logic::VariableId a, logic::VariableId b) { return indices_[a] < indices_[b]; });
    return order;
}

} // namespace partialmodel::syntax
