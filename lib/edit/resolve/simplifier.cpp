#include "edit/resolve/simplifier.hpp"

#include "syntax/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::edit {
namespace {

using syntax::Expression;
using syntax::Operator;
using Kind = Expression::Kind;

bool isLogical(const Expression& expression) {
    return expression.kind == Kind::Chain && expression.operands[1].joinedBy <= Operator::And;
}

/// The texts within the outermost square brackets of a name.
std::vector<std::string> indicesIn(const std::string& name) {
    std::vector<std::string> indices;
    int depth = 0;
    for (const char next : name) {
        depth -= next == ']' ? 1 : 0;
        if (depth > 0) {
            indices.back() += next;
        } else if (next == '[') {
            indices.emplace_back();
        }
        depth += next == '[' ? 1 : 0;
    }
    return indices;
}

} // namespace

Simplifier::Simplifier(const model::PartialModel& model, const Fixed& fixed, const Budget& budget)
    : model_(model), fixed_(fixed), budget_(budget) {
    for (logic::VariableId id = 0; id < model.decisions.size(); ++id) {
        budget.tick(20);
        const std::string& name = model.decisions[id].name;
        decisions_[name].push_back(id);
        if (const std::string family = familyOf(name); family != name) {
            decisions_[family].push_back(id);
        }
    }
}

std::span<const logic::VariableId> Simplifier::decisionsOf(const Expression& name) const {
    const auto hides = [&](const syntax::Constant& parameter) { return parameter.name.text == name.name; };
    if (name.kind != Kind::Name || std::ranges::any_of(hidden_, hides)) {
        return {};
    }
    std::string key = name.operands.empty() ? name.name : familyOf(name.name);
    if (!name.operands.empty() &&
        std::ranges::all_of(name.operands, [](const Expression& index) { return index.kind == Kind::Number; })) {
        key.pop_back();
        for (const Expression& index : name.operands) {
            key += fmt::format("[{}]", index.number);
        }
    }
    const auto found = decisions_.find(key);
    return found == decisions_.end() ? std::span<const logic::VariableId>() : found->second;
}

Simplifier::Known Simplifier::evaluate(const Expression& expression) const {
    budget_.tick(10);
    switch (expression.kind) {
    case Kind::Number:
        return {expression.number};
    case Kind::Name: {
        const auto decisions = decisionsOf(expression);
        if (decisions.empty() || !fixed_[decisions.front()]) {
            return {.hasOpen = !decisions.empty()};
        }
        budget_.tick(decisions.size());
        const std::optional<int> first = fixed_[decisions.front()];
        const bool agree = std::ranges::all_of(decisions, [&](logic::VariableId id) { return fixed_[id] == first; });
        return {agree ? first : std::nullopt, true};
    }
    case Kind::Chain:
        return evaluateChain(expression);
    case Kind::Negate:
    case Kind::Not: {
        Known result = evaluate(expression.operands[0]);
        if (result.value) {
            const Operator op = expression.kind == Kind::Not ? Operator::GreaterOrEqual : Operator::Minus;
            const syntax::Outcome outcome = syntax::apply(op, 0, *result.value);
            result.value = outcome.fault == nullptr ? std::optional(outcome.value) : std::nullopt;
        }
        return result;
    }
    default:
        return {};
    }
}

Simplifier::Known Simplifier::evaluateChain(const Expression& chain) const {
    const bool decisive = chain.operands[1].joinedBy == Operator::Or;
    bool decided = false;
    Known result;
    for (std::size_t at = 0; at < chain.operands.size(); ++at) {
        const Known operand = evaluateOperand(chain, at);
        decided = decided || (isLogical(chain) && operand.is(decisive));
        result.hasFixed = result.hasFixed || operand.hasFixed;
        result.hasOpen = result.hasOpen || operand.hasOpen;
        if (at == 0 || !operand.value) {
            result.value = operand.value;
        } else if (result.value) {
            const syntax::Outcome outcome = syntax::apply(chain.operands[at].joinedBy, *result.value, *operand.value);
            result.value = outcome.fault == nullptr ? std::optional(outcome.value) : std::nullopt;
        }
    }
    return decided ? Known{decisive ? 1 : 0, true} : result;
}

/// One side of a comparison may name a value of the other.
Simplifier::Known Simplifier::evaluateOperand(const Expression& chain, std::size_t at) const {
    const Expression& operand = chain.operands[at];
    if (at < 2 && operand.kind == Kind::Name && !isLogical(chain)) {
        if (const auto other = decisionsOf(chain.operands[1 - at]); other.size() == 1) {
            for (const auto& [value, name] : model_.decisions[other.front()].valueNames) {
                if (name == operand.name) {
                    return {value};
                }
            }
        }
    }
    return evaluate(operand);
}

void Simplifier::rewrite(const Expression& expression, bool asCondition, TextEdits& edits) const {
    const Known known = evaluate(expression);
    if (!known.hasFixed) {
        return;
    }
    if (known.value) {
        const bool bracketed = *known.value < 0 || edits.scanner().textOf(expression.span).starts_with('(');
        edits.replace(expression.span, bracketed ? fmt::format("({})", *known.value) : std::to_string(*known.value));
        return;
    }
    if (expression.kind == Kind::Name) {
        edits.replace(expression.span, tableOf(expression, edits.scanner()));
        return;
    }
    std::vector<bool> neutral(expression.operands.size());
    for (std::size_t at = 0; isLogical(expression) && at < neutral.size(); ++at) {
        neutral[at] = evaluate(expression.operands[at]).is(expression.operands[1].joinedBy == Operator::And);
    }
    // Alone, an operand of `&&` would stand for its own value, and not for 0 or 1.
    if (!asCondition && std::count(neutral.begin(), neutral.end(), false) < 2) {
        neutral.assign(neutral.size(), false);
    }
    edits.eraseItems(spansOf(expression.operands), neutral);
    for (std::size_t at = 0; at < neutral.size(); ++at) {
        if (!neutral[at]) {
            rewrite(expression.operands[at], isLogical(expression), edits);
        }
    }
}

/// For `LEFT[i]`, an expression such as `(i == 0 || i == 2)`.
std::string Simplifier::tableOf(const Expression& name, const Scanner& scanner) const {
    const auto decisions = decisionsOf(name);
    const bool isBoolean =
        std::ranges::all_of(decisions, [&](logic::VariableId id) { return fixed_[id] == 0 || fixed_[id] == 1; });
    std::vector<std::string> terms;
    for (const logic::VariableId id : decisions) {
        budget_.tick(50);
        const std::vector<std::string> values = indicesIn(model_.decisions[id].name);
        std::vector<std::string> tests;
        for (std::size_t at = 0; at < values.size() && at < name.operands.size(); ++at) {
            const std::string_view index = scanner.textOf(name.operands[at].span);
            tests.push_back(name.operands[at].kind == Kind::Chain ? fmt::format("({}) == {}", index, values[at])
                                                                  : fmt::format("{} == {}", index, values[at]));
        }
        if (const std::string test = fmt::format("{}", fmt::join(tests, " && ")); fixed_[id] != 0) {
            terms.push_back(isBoolean ? test : fmt::format("({}) * {}", test, *fixed_[id]));
        }
    }
    return fmt::format("({})", fmt::join(terms, isBoolean ? " || " : " + "));
}

void Simplifier::rewriteRequirement(const Expression& condition, Span whole, TextEdits& edits) const {
    if (const Known known = evaluate(condition); known.hasFixed && !known.hasOpen) {
        edits.erase(whole);
    } else {
        rewriteCondition(condition, edits);
    }
}

void Simplifier::rewrite(const syntax::Ltl& formula, TextEdits& edits) const {
    for (const Expression& argument : formula.arguments) {
        rewrite(argument, false, edits);
    }
    for (const syntax::Ltl& operand : formula.operands) {
        rewrite(operand, edits);
    }
}

void Simplifier::rewrite(const syntax::FluentDefinition& fluent, TextEdits& edits) const {
    if (fluent.initially) {
        rewrite(*fluent.initially, false, edits);
    }
}

} // namespace partialmodel::edit
