#include "edit/resolve/simplifier.hpp"

#include "syntax/fold.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::edit {
namespace {

using syntax::Expression;
using syntax::Operator;
using Kind = Expression::Kind;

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

/// Expressions as constants, where the fixed decisions settle them.
struct Simplifier::Semantics {
    using Term = Known;
    struct Connective {
        bool add(const Known& operand, Span where) {
            const bool decides = operand.is(!isAnd);
            sum = decides ? Known{isAnd ? 0 : 1, true}
                          : binary(sum, isAnd ? Operator::And : Operator::Or, operand, where);
            return !decides;
        }
        Known result() const { return sum; }

        bool isAnd;
        Known sum;
    };

    static Known number(int value) { return {value}; }

    Known name(const Expression& name, syntax::Comparand comparand) const {
        owner.budget_.tick(10);
        if (comparand.name != nullptr && !owner.decisionsOf(*comparand.name).empty()) {
            for (const auto& [value, text] : owner.model_.decisions[owner.decisionsOf(*comparand.name)[0]].valueNames) {
                if (text == name.name) {
                    return {value};
                }
            }
        }
        const auto decisions = owner.decisionsOf(name);
        const Fixed& fixed = owner.fixed_;
        if (decisions.empty() || !fixed[decisions.front()]) {
            return {.hasOpen = !decisions.empty()};
        }
        owner.budget_.tick(decisions.size());
        const std::optional<int> first = fixed[decisions.front()];
        const bool agree = std::ranges::all_of(decisions, [&](logic::VariableId id) { return fixed[id] == first; });
        return {agree ? first : std::nullopt, true};
    }

    static Known ofLabel(const Expression& /*expression*/) { return {}; }

    Known sum(const Expression& expression) const {
        const Known each = owner.evaluate(expression.operands[0]);
        return {std::nullopt, each.hasFixed, each.hasOpen};
    }

    static Known binary(const Known& left, Operator op, const Known& right, Span /*where*/) {
        Known result{std::nullopt, left.hasFixed || right.hasFixed, left.hasOpen || right.hasOpen};
        if (left.value && right.value) {
            const syntax::Outcome outcome = syntax::apply(op, *left.value, *right.value);
            result.value = outcome.fault == nullptr ? std::optional(outcome.value) : std::nullopt;
        }
        return result;
    }

    static Connective connective(bool isAnd) { return {isAnd, {isAnd ? 1 : 0}}; }

    const Simplifier& owner;
};

Simplifier::Known Simplifier::evaluate(const Expression& expression) const {
    budget_.tick(10 * (1 + expression.operands.size()));
    const Semantics semantics{*this};
    return fold(expression, semantics);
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
    if (expression.kind == Kind::Implies || expression.kind == Kind::Iff) {
        neutral[0] = evaluate(expression.operands[0]).is(true);
        neutral[1] = expression.kind == Kind::Iff && evaluate(expression.operands[1]).is(true);
    }
    // Alone, an operand of `&&` would stand for its own value, and not for 0 or 1.
    if (!asCondition && std::count(neutral.begin(), neutral.end(), false) < 2) {
        neutral.assign(neutral.size(), false);
    }
    edits.eraseItems(spansOf(expression.operands), neutral);
    for (std::size_t at = 0; at < neutral.size(); ++at) {
        if (const std::optional<int> value = valueNamed(expression, at)) {
            edits.replace(expression.operands[at].span, std::to_string(*value));
        } else if (!neutral[at]) {
            rewrite(expression.operands[at], isLogical(expression), edits);
        }
    }
}

/// In `MODE[i] == Shed`, the value's name means nothing once the decision is gone.
std::optional<int> Simplifier::valueNamed(const Expression& comparison, std::size_t at) const {
    if (comparison.kind != Kind::Chain || at > 1 || !syntax::isComparison(comparison.operands[1].joinedBy) ||
        comparison.operands[at].kind != Kind::Name || !decisionsOf(comparison.operands[at]).empty()) {
        return std::nullopt;
    }
    const Expression& other = comparison.operands[1 - at];
    return evaluate(other).hasFixed ? Semantics{*this}.name(comparison.operands[at], {&other}).value : std::nullopt;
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
