#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

/// The data of a process: bounded variables, and the conditions and assignments of its transitions.
namespace partialmodel::model {

using Integer = std::int32_t;

/// An integer of 1 to 32 bits. The default is a Boolean; `{8, false}` is a byte, and `{32, true}` an int.
struct IntegerType {
    std::uint8_t bits = 1;
    bool isSigned = false;

    /// What a variable of this type holds after it is given `value`: its lowest bits.
    Integer wrap(Integer value) const {
        const unsigned spare = 32U - bits;
        const std::uint32_t high = static_cast<std::uint32_t>(value) << spare;
        return isSigned ? static_cast<Integer>(high) >> spare : static_cast<Integer>(high >> spare);
    }
};

struct ProcessVariable {
    std::string name;
    IntegerType type;
    Integer initial = 0;
};

/// Arithmetic is on signed 32-bit integers, and wraps round. A test gives 0 or 1, and takes all but 0 for true.
/// Division by 0 gives 0, and a shift counts modulo 32.
enum class Operation : std::uint8_t {
    Not,
    And,
    Or,
    Equal,
    Less,
    Add,
    Subtract,
    Multiply,
    Choose,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// `Less` without signs.
    Below,
};

constexpr std::size_t arity(Operation op) {
    return op == Operation::Not ? 1 : op == Operation::Choose ? 3 : 2;
}

Integer compute(Operation op, std::span<const Integer> operands);

/// A tree over the variables of one process. It is stored in postfix order, so no walk over it recurses.
class DataExpression {
public:
    /// The default is true.
    explicit DataExpression(Integer constant = 1) : nodes_{{Node::Kind::Constant, constant}} {}
    DataExpression(Operation op, const std::vector<DataExpression>& operands);
    static DataExpression variable(std::uint32_t index);

    /// The one walk over an expression. `meaning` has `constant(value)`, `variable(index)` and `apply(op, operands)`.
    /// `stack` is scratch space, which a caller keeps to save allocations.
    template <class Meaning, class Result>
    Result fold(const Meaning& meaning, std::vector<Result>& stack) const {
        stack.clear();
        for (const Node& node : nodes_) {
            if (node.kind == Node::Kind::Operation) {
                Result result = meaning.apply(node.op, std::span<const Result>(stack).last(arity(node.op)));
                stack.resize(stack.size() - arity(node.op));
                stack.push_back(std::move(result));
            } else {
                stack.push_back(node.kind == Node::Kind::Constant ? meaning.constant(node.value)
                                                                  : meaning.variable(node.value));
            }
        }
        return std::move(stack.back());
    }

private:
    struct Node {
        enum class Kind : std::uint8_t { Constant, Variable, Operation };
        Kind kind;
        /// The constant, or the variable's index.
        Integer value = 0;
        Operation op = Operation::Not;
    };
    std::vector<Node> nodes_;
};

struct Assignment {
    std::uint32_t variable = 0;
    DataExpression value;
};

/// What a transition asks of its process's variables, and does to them. Each assignment sees the ones before it.
struct Effect {
    DataExpression condition;
    std::vector<Assignment> assignments;
};

} // namespace partialmodel::model
