#include "model/expression.hpp"

#include <stdexcept>

namespace partialmodel::model {

Integer compute(Operation op, std::span<const Integer> operands) {
    const Integer a = operands.front();
    const Integer b = operands.back();
    switch (op) {
    case Operation::Not:
        return a == 0 ? 1 : 0;
    case Operation::And:
        return a != 0 && b != 0 ? 1 : 0;
    case Operation::Or:
        return a != 0 || b != 0 ? 1 : 0;
    case Operation::Equal:
        return a == b ? 1 : 0;
    case Operation::Less:
        return a < b ? 1 : 0;
    case Operation::Add:
        return static_cast<Integer>(std::int64_t{a} + b);
    case Operation::Subtract:
        return static_cast<Integer>(std::int64_t{a} - b);
    case Operation::Multiply:
        return static_cast<Integer>(std::int64_t{a} * b);
    case Operation::Choose:
        return a != 0 ? operands[1] : operands[2];
    case Operation::Divide:
        return b == 0 ? 0 : static_cast<Integer>(std::int64_t{a} / b);
    case Operation::Remainder:
        return b == 0 ? 0 : static_cast<Integer>(std::int64_t{a} % b);
    case Operation::BitAnd:
        return a & b;
    case Operation::BitOr:
        return a | b;
    case Operation::BitXor:
        return a ^ b;
    case Operation::ShiftLeft:
        return a << (b & 31);
    case Operation::ShiftRight:
        return a >> (b & 31);
    case Operation::Below:
        return static_cast<std::uint32_t>(a) < static_cast<std::uint32_t>(b) ? 1 : 0;
    }
    throw std::logic_error("unknown operator");
}

DataExpression::DataExpression(Operation op, const std::vector<DataExpression>& operands) {
    if (operands.size() != arity(op)) {
        throw std::logic_error("an operator has the wrong number of operands");
    }
    for (const DataExpression& operand : operands) {
        nodes_.insert(nodes_.end(), operand.nodes_.begin(), operand.nodes_.end());
    }
    nodes_.push_back({Node::Kind::Operation, 0, op});
}

DataExpression DataExpression::variable(std::uint32_t index) {
    DataExpression result(static_cast<Integer>(index));
    result.nodes_[0].kind = Node::Kind::Variable;
    return result;
}

} // namespace partialmodel::model
