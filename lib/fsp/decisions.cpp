#include "fsp/decisions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace partialmodel::fsp {

void DecisionTable::declare(const DecisionDefinition& definition) {
    std::size_t count = 0;
    syntax::Scope scope;
    evaluator_.expand(definition.indices, scope, [&](const std::string&) {
        if (indices_.size() + ++count > maxDecisions) {
            evaluator_.fail(definition.name.span,
                            fmt::format("the model has more than the limit of {} decisions", maxDecisions));
        }
    });
    std::vector<syntax::Value> indices;
    add(definition, {}, indices);
}

void DecisionTable::add(const DecisionDefinition& definition, const syntax::Scope& scope,
                        std::vector<syntax::Value>& indices) {
    if (indices.size() < definition.indices.parts.size()) {
        const Label next{{definition.indices.parts[indices.size()]}};
        for (const auto& [index, inner] : evaluator_.instances(next, scope)) {
            indices.push_back(syntax::valueOfLabel(index));
            add(definition, inner, indices);
            indices.pop_back();
        }
        return;
    }
    logic::Interval values;
    if (!definition.bounds.empty()) {
        const Span where = definition.bounds.front().span;
        const syntax::Domain domain = evaluator_.domain(
            {syntax::LabelPart::Kind::Index, definition.name.text, definition.bounds, {}, where}, scope);
        if (!std::holds_alternative<logic::Interval>(domain)) {
            evaluator_.fail(where, "a decision's values are a range of numbers, and not a set");
        }
        values = std::get<logic::Interval>(domain);
        if (values.size() > model::maxDecisionValues) {
            evaluator_.fail(where,
                            fmt::format("a decision has at most the limit of {} values", model::maxDecisionValues));
        }
    }
    std::string name = definition.name.text;
    for (const syntax::Value& index : indices) {
        name += fmt::format("[{}]", syntax::toSource(index));
    }
    if (conditions_.findDecision(name)) {
        evaluator_.fail(definition.name.span, fmt::format("the decision {} is declared twice", name));
    }
    evaluator_.model().addDecision({.name = std::move(name), .where = definition.name.span.begin}, values);
    indices_.push_back(indices);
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

} // namespace partialmodel::fsp
