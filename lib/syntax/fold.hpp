#pragma once

#include "syntax/operators.hpp"

/// The one walk that gives an expression a value. A `Semantics` says what a value is: a number, a condition on the
/// decisions, an interval, or a constant that may be unknown. It has these members:
///
///     using Term = ...;
///     Term number(int value);
///     Term name(const Expression& name, Comparand comparand);
///     Term ofLabel(const Expression& expression);               // 'a, #S and @(S, i)
///     Term sum(const Expression& expression);
///     Term binary(const Term& left, Operator op, const Term& right, Span where);
///     Connective connective(bool isAnd);
///
/// A `Connective` takes the operands of one chain of `&&` or of `||`. Its `bool add(const Term&, Span)` returns false
/// once the later operands cannot matter, and they are then not evaluated. Its `Term result()` is 0 or 1.
namespace partialmodel::syntax {

/// The name that another is compared with. In `quality == draft`, either may be a value of the other.
struct Comparand {
    const Expression* name = nullptr;
    bool isOnTheLeft = false;
};

/// Whether it is a chain of `&&` or of `||`.
inline bool isLogical(const Expression& expression) {
    return expression.kind == Expression::Kind::Chain && expression.operands[1].joinedBy <= Operator::And;
}

template <class Semantics>
typename Semantics::Term fold(const Expression& expression, Semantics& semantics, Comparand comparand = {}) {
    using Kind = Expression::Kind;
    const std::vector<Expression>& operands = expression.operands;
    const auto isZero = [&](const Expression& operand) {
        return semantics.binary(fold(operand, semantics), Operator::Equal, semantics.number(0), operand.span);
    };
    switch (expression.kind) {
    case Kind::Number:
        return semantics.number(expression.number);
    case Kind::Name:
        return semantics.name(expression, comparand);
    case Kind::Negate:
        return semantics.binary(semantics.number(0), Operator::Minus, fold(operands[0], semantics), expression.span);
    case Kind::Not:
        // As in LTSA, a negative number is true, and so is its negation.
        return semantics.binary(fold(operands[0], semantics), Operator::LessOrEqual, semantics.number(0),
                                expression.span);
    case Kind::Quote:
    case Kind::Count:
    case Kind::Select:
        return semantics.ofLabel(expression);
    case Kind::Sum:
        return semantics.sum(expression);
    case Kind::Implies: {
        auto connective = semantics.connective(false);
        if (connective.add(isZero(operands[0]), operands[0].span)) {
            connective.add(fold(operands[1], semantics), operands[1].span);
        }
        return connective.result();
    }
    case Kind::Iff: {
        const typename Semantics::Term left = isZero(operands[0]);
        return semantics.binary(left, Operator::Equal, isZero(operands[1]), expression.span);
    }
    case Kind::Chain:
        break;
    }
    if (isLogical(expression)) {
        auto connective = semantics.connective(operands[1].joinedBy == Operator::And);
        for (const Expression& operand : operands) {
            if (!connective.add(fold(operand, semantics), operand.span)) {
                break;
            }
        }
        return connective.result();
    }
    const auto comparandOf = [&](std::size_t at) {
        const bool compares = at < 2 && isComparison(operands[1].joinedBy) && operands[1 - at].kind == Kind::Name;
        return compares ? Comparand{&operands[1 - at], at == 1} : Comparand{};
    };
    typename Semantics::Term result = fold(operands[0], semantics, comparandOf(0));
    for (std::size_t at = 1; at < operands.size(); ++at) {
        const Expression& operand = operands[at];
        result = semantics.binary(result, operand.joinedBy, fold(operand, semantics, comparandOf(at)), operand.span);
    }
    return result;
}

} // namespace partialmodel::syntax
