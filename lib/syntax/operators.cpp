#include "syntax/operators.hpp"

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

Operator mirrored(Operator op) {
    switch (op) {
    case Operator::Less:
        return Operator::Greater;
    case Operator::LessOrEqual:
        return Operator::GreaterOrEqual;
    case Operator::Greater:
        return Operator::Less;
    case Operator::GreaterOrEqual:
        return Operator::LessOrEqual;
    default:
        return op;
    }
}

} // namespace partialmodel::syntax
