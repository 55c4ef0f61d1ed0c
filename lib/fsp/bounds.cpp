#include "fsp/bounds.hpp"

#include <algorithm>
#include <bit>

namespace partialmodel::fsp {
namespace {

using logic::Interval;
using syntax::Operator;
using Bounds = std::optional<Interval>;
using Slot = std::optional<std::size_t>;

constexpr Interval eitherTruth{0, 1};

Slot narrower(Slot a, Slot b, const Box& box) {
    return !a || (b && box.ranges[*b].size() < box.ranges[*a].size()) ? b : a;
}

Slot openNamed(const std::string& name, const Box& box) {
    for (std::size_t slot = box.scope.size(); slot-- > 0;) {
        if (!name.empty() && box.scope[slot].name == name) {
            return slot < box.ranges.size() && box.ranges[slot].size() > 1 ? Slot(slot) : std::nullopt;
        }
    }
    return std::nullopt;
}

/// For an operator that is monotone in each operand while the other is fixed.
Bounds atCorners(Operator op, Interval left, Interval right) {
    Bounds result;
    for (const int a : {left.low, left.high}) {
        for (const int b : {right.low, right.high}) {
            const syntax::Outcome corner = apply(op, a, b);
            if (corner.fault != nullptr) {
                return std::nullopt;
            }
            result = result ? Interval{std::min(result->low, corner.value), std::max(result->high, corner.value)}
                            : Interval{corner.value, corner.value};
        }
    }
    return result;
}

Bounds combine(Operator op, Interval left, Interval right) {
    if (left.size() == 1 && right.size() == 1) {
        return atCorners(op, left, right);
    }
    const bool natural = left.low >= 0 && right.low >= 0;
    switch (op) {
    case Operator::Equal:
    case Operator::NotEqual:
        return left.high < right.low || right.high < left.low ? atCorners(op, left, right) : eitherTruth;
    case Operator::BitAnd:
        return natural ? Bounds({0, std::min(left.high, right.high)}) : std::nullopt;
    case Operator::BitOr:
    case Operator::BitXor:
        return natural ? Bounds({0, static_cast<int>(std::bit_ceil(unsigned(left.high | right.high) + 1) - 1)})
                       : std::nullopt;
    case Operator::Remainder:
        if (!natural || right.low == 0) {
            return std::nullopt;
        }
        if (right.size() == 1 && left.low / right.low == left.high / right.low) {
            return atCorners(op, left, right);
        }
        return Interval{0, std::min(left.high, right.high - 1)};
    case Operator::Divide:
        return right.contains(0) ? std::nullopt : atCorners(op, left, right);
    default:
        return atCorners(op, left, right);
    }
}

Bounds boundsOfChain(const Expression& chain, const Box& box, const syntax::Evaluator& evaluator) {
    const Operator first = chain.operands[1].joinedBy;
    if (first == Operator::And || first == Operator::Or) {
        const int decisive = first == Operator::Or ? 1 : 0;
        Interval result{1 - decisive, 1 - decisive};
        for (const Expression& operand : chain.operands) {
            const std::optional<bool> truth = truthOf(operand, box, evaluator);
            if (truth == (decisive == 1)) {
                return Interval{decisive, decisive};
            }
            result = truth ? result : eitherTruth;
        }
        return result;
    }
    Bounds result = boundsOf(chain.operands[0], box, evaluator);
    for (const Expression& operand : std::span(chain.operands).subspan(1)) {
        const Bounds right = boundsOf(operand, box, evaluator);
        result = result && right ? combine(operand.joinedBy, *result, *right) : std::nullopt;
    }
    return result;
}

} // namespace

Slot openIn(std::span<const Expression> expressions, const Box& box) {
    Slot best;
    for (const Expression& expression : expressions) {
        best = narrower(best, openNamed(expression.name, box), box);
        best = narrower(best, openIn(expression.operands, box), box);
        best = narrower(best, openIn(expression.label.parts, box), box);
    }
    return best;
}

Slot openIn(std::span<const syntax::LabelPart> parts, const Box& box) {
    Slot best;
    for (const syntax::LabelPart& part : parts) {
        best = narrower(best, openIn(part.bounds, box), box);
        for (const Label& member : part.members) {
            best = narrower(best, openIn(member.parts, box), box);
        }
    }
    return best;
}

Bounds boundsOf(const Expression& expression, const Box& box, const syntax::Evaluator& evaluator) {
    evaluator.budget().tick(2);
    switch (expression.kind) {
    case Expression::Kind::Number:
        return Interval{expression.number, expression.number};
    case Expression::Kind::Name:
        if (const Slot slot = openNamed(expression.name, box)) {
            return box.ranges[*slot];
        }
        if (const int* value = std::get_if<int>(evaluator.find(expression.name, box.scope))) {
            return Interval{*value, *value};
        }
        return std::nullopt;
    case Expression::Kind::Chain:
        return boundsOfChain(expression, box, evaluator);
    case Expression::Kind::Negate:
    case Expression::Kind::Not:
        if (const Bounds operand = boundsOf(expression.operands[0], box, evaluator)) {
            return atCorners(expression.kind == Expression::Kind::Not ? Operator::GreaterOrEqual : Operator::Minus,
                             {0, 0}, *operand);
        }
        return std::nullopt;
    default:
        return std::nullopt;
    }
}

std::optional<bool> truthOf(const Expression& expression, const Box& box, const syntax::Evaluator& evaluator) {
    const Bounds bounds = boundsOf(expression, box, evaluator);
    if (!bounds || (bounds->contains(0) && bounds->size() > 1)) {
        return std::nullopt;
    }
    return !bounds->contains(0);
}

} // namespace partialmodel::fsp
