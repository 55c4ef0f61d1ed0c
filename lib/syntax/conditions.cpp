#include "syntax/conditions.hpp"

#include "model/designs.hpp"
#include "support/suggest.hpp"
#include "syntax/parse.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <limits>
#include <utility>

namespace partialmodel::syntax {

using logic::Formula;
using logic::VariableId;

/// Expressions as functions of the decisions.
struct Conditions::Semantics {
    using Term = Conditions::Term;

    /// An operand is evaluated only in the designs that the earlier ones leave open.
    struct Connective {
        bool add(const Term& operand, Span where) {
            const Formula holds = owner.test(operand, Operator::NotEqual, where);
            if (owner.faults_.size() > earlierFaults) {
                open = {owner.formulas_.all(open)};
                owner.restrictFaults(std::exchange(earlierFaults, owner.faults_.size()), open.front());
            }
            open.push_back(isAnd ? holds : !holds);
            return open.back() != logic::never;
        }

        Term result() const {
            const Formula holds = isAnd ? owner.formulas_.all(open) : !owner.formulas_.all(open);
            if (holds == logic::always || holds == logic::never) {
                return Value(holds == logic::always ? 1 : 0);
            }
            return Cases{{0, !holds}, {1, holds}};
        }

        Conditions& owner;
        bool isAnd;
        std::size_t earlierFaults;
        std::vector<Formula> open;
    };

    static Term number(int value) { return Value(value); }
    Term name(const Expression& name, Comparand comparand) const { return owner.named(name, scope, comparand); }
    Term ofLabel(const Expression& expression) const { return owner.evaluator_.value(expression, scope); }
    Term sum(const Expression& expression) const {
        Term total = number(0);
        Scope inner = scope;
        owner.evaluator_.expand(expression.label, inner, [&](const std::string&) {
            total = binary(total, Operator::Plus, owner.evaluate(expression.operands[0], inner), expression.span);
        });
        return total;
    }
    Term binary(const Term& left, Operator op, const Term& right, Span where) const {
        return owner.combine(left, op, right, where);
    }
    Connective connective(bool isAnd) const { return {owner, isAnd, owner.faults_.size()}; }

    Conditions& owner;
    const Scope& scope;
};

Formula Conditions::truth(const Expression& expression, const Scope& scope, Formula given) {
    if (const std::optional<int> number = evaluator_.plainNumber(expression, scope)) {
        return Formula::constant(*number != 0);
    }
    pairs_ = 0;
    const std::size_t earlier = faults_.size();
    const Formula result = test(evaluate(expression, scope), Operator::NotEqual, expression.span);
    restrictFaults(earlier, given);
    return result;
}

Formula Conditions::positive(const Expression& expression, const Scope& scope) {
    pairs_ = 0;
    return test(evaluate(expression, scope), Operator::Greater, expression.span);
}

Conditions::Cases Conditions::cases(const Expression& expression, const Scope& scope) {
    pairs_ = 0;
    return casesOf(evaluate(expression, scope), expression.span);
}

void Conditions::require(const Expression& expression, const Scope& scope) {
    // A constraint must not rule out the designs in which it has no value, or its own faults would go unseen.
    const std::size_t earlier = faults_.size();
    std::vector<Formula> allowed{truth(expression, scope)};
    for (const Fault& fault : std::span(faults_).subspan(earlier)) {
        allowed.push_back(fault.when);
    }
    model::PartialModel& model = evaluator_.model();
    std::string text(textOf(model.sources, expression.span));
    for (const Binding& binding : scope) {
        text +=
            fmt::format("{} {} = {}", &binding == scope.data() ? " for" : ",", binding.name, toString(binding.value));
    }
    model.constraints.push_back({formulas_.any(allowed), std::move(text), expression.span.begin, true});
}

void Conditions::assume(const std::vector<std::string>& assumptions) {
    model::PartialModel& model = evaluator_.model();
    for (const std::string& text : assumptions) {
        const model::FileId file = model.sources.add("--assume", text);
        require(readExpression({model.sources, file, model.diagnostics, evaluator_.budget()}), {});
    }
}

void Conditions::forbid(Formula when, std::string message, Span where) {
    if (when == logic::always) {
        evaluator_.fail(where, std::move(message));
    }
    faults_.push_back({when, std::move(message), where});
}

void Conditions::rejectFaults() const {
    logic::DesignSpace space(formulas_, {}, evaluator_.budget());
    rejectFaults(space);
}

void Conditions::rejectFaults(logic::DesignSpace& space) const {
    std::optional<model::Designs> designs;
    for (const Fault& fault : faults_) {
        if (space.of(fault.when) == logic::noDesigns) {
            continue;
        }
        if (!designs) {
            designs.emplace(evaluator_.model(), evaluator_.budget(), model::Holder::Either);
        }
        if (designs->meets(designs->space.of(fault.when))) {
            evaluator_.fail(fault.where, fmt::format("{} in some designs; test for them first, or rule them out with "
                                                     "'require'",
                                                     fault.message));
        }
    }
}

std::optional<VariableId> Conditions::findDecision(const std::string& name) {
    for (const auto& declared = evaluator_.model().decisions; indexed_ < declared.size(); ++indexed_) {
        decisions_.emplace(declared[indexed_].name, indexed_);
    }
    const auto found = decisions_.find(name);
    return found == decisions_.end() ? std::nullopt : std::optional(found->second);
}

Conditions::Term Conditions::evaluate(const Expression& expression, const Scope& scope) {
    evaluator_.budget().tick();
    const Semantics semantics{*this, scope};
    return fold(expression, semantics);
}

std::optional<VariableId> Conditions::decisionNamed(const Expression& name, const Scope& scope) {
    return evaluator_.find(name.name, scope) == nullptr ? findDecision(evaluator_.spell(name, scope)) : std::nullopt;
}

Conditions::Term Conditions::named(const Expression& name, const Scope& scope, Comparand comparand) {
    evaluator_.budget().tick();
    const Value* known = evaluator_.find(name.name, scope);
    // After a decision, its value names hide other names. Before it, as in `draft == quality`, they do not.
    const bool mayNameValue =
        comparand.name != nullptr && (comparand.isOnTheLeft || (known == nullptr && !decisionNamed(name, scope)));
    std::vector<std::string> valueNames;
    if (const auto decision = mayNameValue ? decisionNamed(*comparand.name, scope) : std::nullopt) {
        for (const auto& [value, valueName] : evaluator_.model().decisions[*decision].valueNames) {
            if (valueName == name.name) {
                return Value(value);
            }
            valueNames.push_back(valueName);
        }
    }
    if (known != nullptr) {
        return *known;
    }
    if (const auto decision = decisionNamed(name, scope)) {
        return Term(std::in_place_type<VariableId>, *decision);
    }
    if (const std::string hint = didYouMean(name.name, valueNames); !hint.empty()) {
        evaluator_.fail(name.span, fmt::format("unknown value '{}'{}", name.name, hint));
    }
    if (!valueNames.empty() && name.operands.empty() && evaluator_.model().notation != model::Notation::Archface) {
        evaluator_.fail(name.span,
                        fmt::format("unknown value '{}'; the values are {}", name.name, fmt::join(valueNames, ", ")));
    }
    evaluator_.failOnName(name, scope);
}

Conditions::Term Conditions::combine(const Term& left, Operator op, const Term& right, Span where) {
    if (std::holds_alternative<Value>(left) && std::holds_alternative<Value>(right)) {
        return evaluator_.combine(std::get<Value>(left), op, std::get<Value>(right), where);
    }
    const bool decisionFirst = std::holds_alternative<VariableId>(left);
    if (isComparison(op) && (decisionFirst || std::holds_alternative<VariableId>(right))) {
        const VariableId decision = std::get<VariableId>(decisionFirst ? left : right);
        std::vector<Formula> ways;
        for (const auto& [value, when] : casesOf(decisionFirst ? right : left, where)) {
            ways.push_back(formulas_.both(when, compare(decision, decisionFirst ? op : mirrored(op), value)));
        }
        const Formula holds = formulas_.any(ways);
        return Cases{{0, !holds}, {1, holds}};
    }
    const Cases lefts = casesOf(left, where);
    const Cases rights = casesOf(right, where);
    pairs_ += std::ssize(lefts) * std::ssize(rights);
    if (pairs_ > maxValuePairs) {
        evaluator_.fail(where, fmt::format("the arithmetic on decisions here combines more than the limit of {} pairs "
                                           "of values",
                                           maxValuePairs));
    }
    std::map<int, std::vector<Formula>> ways;
    for (const auto& [a, whenA] : lefts) {
        for (const auto& [b, whenB] : rights) {
            evaluator_.budget().tick(20);
            const Formula when = formulas_.both(whenA, whenB);
            if (const Outcome outcome = apply(op, a, b); outcome.fault != nullptr) {
                faults_.push_back({when, outcome.fault, where});
            } else if (when != logic::never) {
                ways[outcome.value].push_back(when);
            }
        }
    }
    Cases result;
    for (const auto& [value, whens] : ways) {
        result.emplace_back(value, ways.size() == 1 ? logic::always : formulas_.any(whens));
    }
    return result;
}

Formula Conditions::compare(VariableId decision, Operator op, int value) {
    using Limits = std::numeric_limits<int>;
    switch (op) {
    case Operator::Equal:
        return formulas_.equals(decision, value);
    case Operator::NotEqual:
        return !formulas_.equals(decision, value);
    case Operator::Less:
        return !formulas_.within(decision, {value, Limits::max()});
    case Operator::LessOrEqual:
        return formulas_.within(decision, {Limits::min(), value});
    case Operator::Greater:
        return !formulas_.within(decision, {Limits::min(), value});
    default:
        return formulas_.within(decision, {value, Limits::max()});
    }
}

/// The designs in which a term compares so with 0.
Formula Conditions::test(const Term& term, Operator op, Span where) {
    if (const auto* decision = std::get_if<VariableId>(&term)) {
        return compare(*decision, op, 0);
    }
    if (const int* number = std::get_if<int>(std::get_if<Value>(&term))) {
        return Formula::constant(apply(op, *number, 0).value != 0);
    }
    std::vector<Formula> ways;
    for (const auto& [value, when] : casesOf(term, where)) {
        ways.push_back(apply(op, value, 0).value != 0 ? when : logic::never);
    }
    return formulas_.any(ways);
}

Conditions::Cases Conditions::casesOf(const Term& term, Span where) {
    if (const auto* value = std::get_if<Value>(&term)) {
        if (!std::holds_alternative<int>(*value)) {
            evaluator_.fail(where, fmt::format("expected a number, but found the label '{}'", toString(*value)));
        }
        return {{std::get<int>(*value), logic::always}};
    }
    if (const auto* decision = std::get_if<VariableId>(&term)) {
        Cases cases;
        const logic::Interval domain = formulas_.domains()[*decision];
        evaluator_.budget().tick(10 * domain.size());
        for (std::int64_t value = domain.low; value <= domain.high; ++value) {
            cases.emplace_back(value, formulas_.equals(*decision, static_cast<int>(value)));
        }
        return cases;
    }
    return std::get<Cases>(term);
}

void Conditions::restrictFaults(std::size_t first, Formula given) {
    for (Fault& fault : std::span(faults_).subspan(first)) {
        fault.when = formulas_.both(fault.when, given);
    }
}

} // namespace partialmodel::syntax
