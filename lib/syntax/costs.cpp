#include "syntax/costs.hpp"

#include <algorithm>
#include <cmath>

namespace partialmodel::syntax {
namespace {

class CostReader {
public:
    explicit CostReader(Conditions& conditions) : conditions_(conditions), evaluator_(conditions.evaluator()) {}

    /// Adds `factor` times the expression.
    void add(const Expression& expression, double factor) {
        using Kind = Expression::Kind;
        const std::vector<Expression>& operands = expression.operands;
        const auto joinedBy = [&](auto... allowed) {
            return expression.kind == Kind::Chain &&
                   std::all_of(operands.begin() + 1, operands.end(),
                               [&](const Expression& operand) { return ((operand.joinedBy == allowed) || ...); });
        };
        if (expression.kind == Kind::Negate) {
            add(operands[0], -factor);
        } else if (expression.kind == Kind::Sum) {
            evaluator_.expand(expression.label, scope_, [&](const std::string&) { add(operands[0], factor); });
        } else if (joinedBy(Operator::Plus, Operator::Minus)) {
            for (const Expression& operand : operands) {
                add(operand, &operand != operands.data() && operand.joinedBy == Operator::Minus ? -factor : factor);
            }
        } else if (const model::Cost* total = attributeNamed(expression)) {
            for (const model::CostTerm& term : *total) {
                cost.push_back({term.when, factor * term.weight});
            }
        } else if (!joinedBy(Operator::Times) || !addMultiple(operands, factor)) {
            addCases(expression, factor);
        }
    }

    model::Cost cost;

private:
    const model::Cost* attributeNamed(const Expression& name) {
        const auto& attributes = evaluator_.model().attributes;
        const auto found = attributes.find(name.name);
        const bool isOne = name.kind == Expression::Kind::Name && found != attributes.end() &&
                           evaluator_.find(name.name, scope_) == nullptr && !conditions_.findDecision(name.name);
        return isOne ? &found->second : nullptr;
    }

    bool isConstant(const Expression& expression) const {
        return expression.kind == Expression::Kind::Name
                   ? evaluator_.find(expression.name, scope_) != nullptr
                   : std::ranges::all_of(expression.operands, [&](const Expression& part) { return isConstant(part); });
    }

    /// A product in which at most one factor depends on the design.
    bool addMultiple(const std::vector<Expression>& factors, double factor) {
        const auto varies = [&](const Expression& operand) { return !isConstant(operand); };
        const auto varying = std::ranges::find_if(factors, varies);
        if (std::ranges::count_if(factors, varies) != 1) {
            return false;
        }
        for (const Expression& operand : factors) {
            factor *= &operand == &*varying ? 1 : evaluator_.integer(operand, scope_);
        }
        add(*varying, factor);
        return true;
    }

    /// Each value costs as much as it lies above the lowest.
    void addCases(const Expression& expression, double factor) {
        const Conditions::Cases cases = conditions_.cases(expression, scope_);
        for (const auto& [value, when] : cases) {
            const double lowest = cases.front().first;
            cost.push_back(value == lowest ? model::CostTerm{logic::always, factor * lowest}
                                           : model::CostTerm{when, factor * (value - lowest)});
        }
    }

    Conditions& conditions_;
    Evaluator& evaluator_;
    Scope scope_;
};

} // namespace

model::Cost costOf(const Expression& amount, Conditions& conditions) {
    CostReader reader(conditions);
    reader.add(amount, 1);
    double range = 0;
    for (const model::CostTerm& term : reader.cost) {
        range += std::abs(term.weight);
    }
    if (constexpr double exactlyHeld = 1e15; !(range <= exactlyHeld)) {
        conditions.evaluator().fail(amount.span, "the weights of this cost add up to more than the limit of 10^15");
    }
    return std::move(reader.cost);
}

void declareCost(const CostDefinition& definition, Conditions& conditions) {
    const model::Cost more = costOf(definition.amount, conditions);
    std::optional<model::Cost>& cost = conditions.evaluator().model().cost;
    std::ranges::copy(more, std::back_inserter(cost ? *cost : cost.emplace()));
}

} // namespace partialmodel::syntax
