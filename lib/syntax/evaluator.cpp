#include "syntax/evaluator.hpp"

#include "support/suggest.hpp"
#include "syntax/fold.hpp"
#include "syntax/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

namespace partialmodel::syntax {
namespace {

int numberIn(const Value& value, Span where, const Evaluator& evaluator) {
    if (!std::holds_alternative<int>(value)) {
        evaluator.fail(where, fmt::format("expected a number, but this is the label '{}'", toString(value)));
    }
    return std::get<int>(value);
}

/// Expressions as numbers and labels.
struct ValueSemantics {
    using Term = Value;
    struct Connective {
        bool add(const Value& operand, Span where) {
            holds = numberIn(operand, where, evaluator) != 0;
            return holds == isAnd;
        }
        Value result() const { return holds ? 1 : 0; }

        const Evaluator& evaluator;
        bool isAnd;
        bool holds = false;
    };

    static Value number(int value) { return value; }

    Value name(const Expression& name, Comparand /*comparand*/) const {
        evaluator.budget().tick();
        if (const Value* found = evaluator.find(name.name, scope)) {
            return *found;
        }
        evaluator.failOnName(name, scope);
    }

    Value ofLabel(const Expression& expression) const {
        const std::vector<std::string> members = evaluator.labels(expression.label, scope);
        if (expression.kind == Expression::Kind::Count) {
            return static_cast<int>(members.size());
        }
        if (expression.kind == Expression::Kind::Quote && members.size() != 1) {
            evaluator.fail(expression.span, "a quoted label must be one label, and not a set");
        }
        const int position = expression.operands.empty() ? 0 : evaluator.integer(expression.operands[0], scope);
        if (position < 0 || std::cmp_greater_equal(position, members.size())) {
            evaluator.fail(expression.span,
                           fmt::format("a set of {} labels has none at position {}", members.size(), position));
        }
        return valueOfLabel(members[position]);
    }

    Value sum(const Expression& expression) const {
        Value total = 0;
        Scope inner = scope;
        evaluator.expand(expression.label, inner, [&](const std::string&) {
            total = binary(total, Operator::Plus, evaluator.value(expression.operands[0], inner), expression.span);
        });
        return total;
    }

    Value binary(const Value& left, Operator op, const Value& right, Span where) const {
        return evaluator.combine(left, op, right, where);
    }

    Connective connective(bool isAnd) const { return {evaluator, isAnd}; }

    const Evaluator& evaluator;
    const Scope& scope;
};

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
        if (std::holds_alternative<int>(valueOfLabel(part))) {
            source += '[' + part + ']';
        } else {
            source += (source == "'" ? "" : ".") + (isWord(part) ? part : inQuotes(part));
        }
    }
    return source;
}

Value valueOfLabel(const std::string& label) {
    int number = 0;
    const char* end = label.data() + label.size();
    const auto read = std::from_chars(label.data(), end, number);
    return read.ec == std::errc() && read.ptr == end ? Value(number) : Value(label);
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

void Evaluator::remember() const {
    model_.vocabulary = std::make_shared<Vocabulary>(Vocabulary{constants_, ranges_, sets_});
}

void Evaluator::recall() {
    if (model_.vocabulary) {
        constants_ = model_.vocabulary->constants;
        ranges_ = model_.vocabulary->ranges;
        sets_ = model_.vocabulary->sets;
    }
}

const Value* Evaluator::find(const std::string& name, const Scope& scope) const {
    for (auto binding = scope.rbegin(); binding != scope.rend(); ++binding) {
        // Names are short and mostly differ at once, so this spares nearly every call of `memcmp`.
        if (binding->name.size() == name.size() && binding->name.starts_with(name[0]) &&
            (name.size() == 1 || binding->name == name)) {
            return &binding->value;
        }
    }
    const auto constant = constants_.find(name);
    return constant == constants_.end() ? nullptr : &constant->second;
}

Value Evaluator::value(const Expression& expression, const Scope& scope) const {
    if (const std::optional<int> number = plainNumber(expression, scope)) {
        return *number;
    }
    const ValueSemantics semantics{*this, scope};
    return fold(expression, semantics);
}

Value Evaluator::combine(const Value& left, Operator op, const Value& right, Span where) const {
    budget_.tick();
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
    return numberIn(value(expression, scope), expression.span, *this);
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
    for (const auto& attribute : model_.attributes) {
        if (attribute.first == spelt) {
            fail(name.span,
                 fmt::format("the attribute {} can stand only in a cost, in a sum or times a number", spelt));
        }
        known.push_back(attribute.first);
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

void Evaluator::warnOfOverflow(Span where, std::string message, model::Location process) {
    if (!hasWarned(where)) {
        model_.overflows.push_back({model_.diagnostics.size(), process});
        warn(where, std::move(message));
    }
}

void Evaluator::warn(Span where, std::string message) {
    if (warned_.insert(where.begin).second) {
        model_.diagnostics.push_back(model_.sources.diagnostic(Severity::Warning, where.begin, std::move(message)));
    }
}

} // namespace partialmodel::syntax
