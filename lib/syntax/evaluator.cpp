#include "syntax/evaluator.hpp"

#include "support/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

namespace partialmodel::syntax {
namespace {

std::int64_t applyWide(Operator op, std::int64_t left, std::int64_t right) {
    switch (op) {
    case Operator::Or:
        return left != 0 || right != 0;
    case Operator::And:
        return left != 0 && right != 0;
    case Operator::BitOr:
        return left | right;
    case Operator::BitXor:
        return left ^ right;
    case Operator::BitAnd:
        return left & right;
    case Operator::Equal:
        return left == right;
    case Operator::NotEqual:
        return left != right;
    case Operator::Less:
        return left < right;
    case Operator::LessOrEqual:
        return left <= right;
    case Operator::Greater:
        return left > right;
    case Operator::GreaterOrEqual:
        return left >= right;
    case Operator::ShiftLeft:
        return left << right;
    case Operator::ShiftRight:
        return left >> right;
    case Operator::Plus:
        return left + right;
    case Operator::Minus:
        return left - right;
    case Operator::Times:
        return left * right;
    case Operator::Divide:
        return left / right;
    case Operator::Remainder:
        break;
    }
    return left % right;
}

} // namespace

std::string toString(const Value& value) {
    const int* number = std::get_if<int>(&value);
    return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

std::string toSource(const Value& value) {
    if (std::holds_alternative<int>(value)) {
        return toString(value);
    }
    std::string source = "'";
    std::istringstream parts(toString(value));
    for (std::string part; std::getline(parts, part, '.');) {
        source +=
            std::holds_alternative<int>(valueOfLabel(part)) ? '[' + part + ']' : (source == "'" ? "" : ".") + part;
    }
    return source;
}

Value valueOfLabel(const std::string& label) {
    int number = 0;
    const char* end = label.data() + label.size();
    const auto read = std::from_chars(label.data(), end, number);
    return read.ec == std::errc() && read.ptr == end ? Value(number) : Value(label);
}

Outcome apply(Operator op, int left, int right) {
    if ((op == Operator::Divide || op == Operator::Remainder) && right == 0) {
        return {.fault = "division by zero"};
    }
    if ((op == Operator::ShiftLeft || op == Operator::ShiftRight) && (right < 0 || right > 31)) {
        return {.fault = "a shift by fewer than 0 or more than 31 bits"};
    }
    const std::int64_t result = applyWide(op, left, right);
    if (!std::in_range<int>(result)) {
        return {.fault = "integer overflow (numbers have 32 bits)"};
    }
    return {static_cast<int>(result)};
}

Evaluator::Evaluator(model::PartialModel& model, const Budget& budget, std::map<std::string, int> overrides)
    : model_(model), budget_(budget), overrides_(std::move(overrides)) {}

void Evaluator::define(const Constant& constant) {
    const auto given = overrides_.find(constant.name.text);
    Value defined = given != overrides_.end() ? given->second : value(constant.value, {});
    if (!constants_.emplace(constant.name.text, std::move(defined)).second) {
        fail(constant.name.span, fmt::format("the constant {} is defined twice", constant.name.text));
    }
}

void Evaluator::checkOverrides() const {
    for (const auto& given : overrides_) {
        if (!constants_.contains(given.first)) {
            std::vector<std::string> known;
            known.reserve(constants_.size());
            for (const auto& constant : constants_) {
                known.push_back(constant.first);
            }
            const std::string hint = didYouMean(given.first, known);
            throw InputError(fmt::format("-D {0}: the model has no constant {0}{1}", given.first,
                                         hint.empty() ? "; to make a decision, use --assume" : hint));
        }
    }
}

const Value* Evaluator::find(const std::string& name, const Scope& scope) const {
    for (auto binding = scope.rbegin(); binding != scope.rend(); ++binding) {
        if (binding->name == name) {
            return &binding->value;
        }
    }
    const auto constant = constants_.find(name);
    return constant == constants_.end() ? nullptr : &constant->second;
}

Value Evaluator::value(const Expression& expression, const Scope& scope) const {
    budget_.tick();
    switch (expression.kind) {
    case Expression::Kind::Number:
        return expression.number;
    case Expression::Kind::Name:
        if (const Value* found = find(expression.name, scope)) {
            return *found;
        }
        failOnName(expression, scope);
    case Expression::Kind::Chain:
        return chain(expression, scope);
    case Expression::Kind::Negate:
        return combine(0, Operator::Minus, value(expression.operands[0], scope), expression.span);
    case Expression::Kind::Not:
        // As in LTSA, a negative number is true, and so is its negation.
        return integer(expression.operands[0], scope) > 0 ? 0 : 1;
    default:
        break;
    }
    const std::vector<std::string> members = labels(expression.label, scope);
    if (expression.kind == Expression::Kind::Count) {
        return static_cast<int>(members.size());
    }
    if (expression.kind == Expression::Kind::Quote && members.size() != 1) {
        fail(expression.span, "a quoted label must be one label, and not a set");
    }
    const int position = expression.operands.empty() ? 0 : integer(expression.operands[0], scope);
    if (position < 0 || std::cmp_greater_equal(position, members.size())) {
        fail(expression.span, fmt::format("a set of {} labels has none at position {}", members.size(), position));
    }
    return valueOfLabel(members[position]);
}

Value Evaluator::chain(const Expression& expression, const Scope& scope) const {
    const Operator first = expression.operands[1].joinedBy;
    if (first == Operator::And || first == Operator::Or) {
        const bool decisive = first == Operator::Or;
        const bool decided = std::ranges::any_of(
            expression.operands, [&](const Expression& operand) { return (integer(operand, scope) != 0) == decisive; });
        return decided == decisive ? 1 : 0;
    }
    Value result = value(expression.operands[0], scope);
    for (const Expression& operand : std::span(expression.operands).subspan(1)) {
        result = combine(result, operand.joinedBy, value(operand, scope), operand.span);
    }
    return result;
}

Value Evaluator::combine(const Value& left, Operator op, const Value& right, Span where) const {
    if (std::holds_alternative<int>(left) && std::holds_alternative<int>(right)) {
        const Outcome outcome = apply(op, std::get<int>(left), std::get<int>(right));
        if (outcome.fault != nullptr) {
            fail(where, outcome.fault);
        }
        return outcome.value;
    }
    if (op != Operator::Equal && op != Operator::NotEqual) {
        fail(where, "a label can only be compared, with == or !=");
    }
    return (left == right) == (op == Operator::Equal) ? 1 : 0;
}

int Evaluator::integer(const Expression& expression, const Scope& scope) const {
    const Value result = value(expression, scope);
    if (!std::holds_alternative<int>(result)) {
        fail(expression.span, fmt::format("expected a number, but this is the label '{}'", toString(result)));
    }
    return std::get<int>(result);
}

std::string Evaluator::spell(const Expression& name, const Scope& scope) const {
    std::string spelt;
    auto index = name.operands.begin();
    for (const char next : name.name) {
        spelt += next;
        if (next == '[' && index != name.operands.end()) {
            spelt += toSource(value(*index++, scope));
        }
    }
    return spelt;
}

Scope Evaluator::bind(const std::vector<Constant>& parameters, const std::vector<Expression>& arguments,
                      const Scope& scope, const Name& use) const {
    if (!arguments.empty() && arguments.size() != parameters.size()) {
        fail(use.span, fmt::format("{} has {} parameter{}, but is given {}", use.text, parameters.size(),
                                   parameters.size() == 1 ? "" : "s", arguments.size()));
    }
    Scope bound;
    for (const Constant& parameter : parameters) {
        Value given = arguments.empty() ? value(parameter.value, {}) : value(arguments[bound.size()], scope);
        bound.push_back({parameter.name.text, std::move(given)});
    }
    return bound;
}

void Evaluator::fail(Span where, std::string message) const {
    model_.sources.fail(where.begin, std::move(message));
}

void Evaluator::failOnName(const Expression& name, const Scope& scope) const {
    const std::string spelt = spell(name, scope);
    const std::string stem = spelt.substr(0, spelt.find('[')) + '[';
    std::vector<std::string> known;
    std::vector<std::string> family;
    for (const model::Decision& decision : model_.decisions) {
        if (decision.name == spelt) {
            fail(name.span,
                 fmt::format("the decision {0} cannot stand here, only in a 'when' or 'if' of a primitive process, in "
                             "'require' and in 'rigid'. Write a guarded branch for each value, as in "
                             "(when ({0} == 0) a[0] -> P | when ({0} == 1) a[1] -> P)",
                             spelt));
        }
        (decision.name.starts_with(stem) ? family : known).push_back(decision.name);
    }
    if (!family.empty()) {
        fail(name.span,
             fmt::format("there is no decision {}; they go from {} to {}", spelt, family.front(), family.back()));
    }
    if (ranges_.contains(spelt) || sets_.contains(spelt)) {
        fail(name.span, fmt::format("expected one value, but {} is a range or a set", spelt));
    }
    for (const Binding& binding : scope) {
        known.emplace_back(binding.name);
    }
    for (const auto& constant : constants_) {
        known.push_back(constant.first);
    }
    for (const auto& range : ranges_) {
        known.push_back(range.first);
    }
    fail(name.span, fmt::format("unknown name '{}'{}", spelt, didYouMean(spelt, known)));
}

void Evaluator::warn(Span where, std::string message) {
    if (warned_.insert(where.begin).second) {
        model_.diagnostics.push_back(model_.sources.diagnostic(Severity::Warning, where.begin, std::move(message)));
    }
}

} // namespace partialmodel::syntax
