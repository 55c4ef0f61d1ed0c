#include "fsp/bounds.hpp"

#include "syntax/fold.hpp"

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

std::optional<bool> truthWithin(const Bounds& bounds) {
    if (!bounds || (bounds->contains(0) && bounds->size() > 1)) {
        return std::nullopt;
    }
    return !bounds->contains(0);
}

/// Expressions as intervals.
struct IntervalSemantics {
    using Term = Bounds;
    struct Connective {
        bool add(const Bounds& operand, Span /*where*/) {
            const std::optional<bool> truth = truthWithin(operand);
            if (truth != isAnd) {
                holds = truth;
            }
            return truth != !isAnd;
        }
        Bounds result() const { return holds ? Interval{*holds, *holds} : eitherTruth; }

        bool isAnd;
        std::optional<bool> holds;
    };

    static Bounds number(int value) { return Interval{value, value}; }

    Bounds name(const Expression& name, syntax::Comparand /*comparand*/) const {
        evaluator.budget().tick(2);
        if (const Slot slot = openNamed(name.name, box)) {
            return box.ranges[*slot];
        }
        const int* value = std::get_if<int>(evaluator.find(name.name, box.scope));
        return value != nullptr ? number(*value) : std::nullopt;
    }

    static Bounds ofLabel(const Expression& /*expression*/) { return std::nullopt; }

    static Bounds sum(const Expression& /*expression*/) { return std::nullopt; }

    Bounds binary(const Bounds& left, Operator op, const Bounds& right, Span /*where*/) const {
        evaluator.budget().tick(2);
        return left && right ? combine(op, *left, *right) : std::nullopt;
    }

    static Connective connective(bool isAnd) { return {isAnd, isAnd}; }

    const Box& box;
    const syntax::Evaluator& evaluator;
};

bool areWrittenAlike(const Expression& a, const Expression& b) {
    const auto isAlike = [](const Expression& one, const Expression& other) {
        return one.joinedBy == other.joinedBy && areWrittenAlike(one, other);
    };
    return a.kind == b.kind && a.number == b.number && a.name == b.name && a.label.parts.empty() &&
           b.label.parts.empty() && std::ranges::equal(a.operands, b.operands, isAlike);
}

} // namespace

bool rulesOut(const Expression& guard, const Expression& index, int value, const Box& box,
              const syntax::Evaluator& evaluator) {
    if (areWrittenAlike(guard, index)) {
        return value == 0;
    }
    if (guard.kind != Expression::Kind::Chain || guard.operands.size() != 2 || syntax::isLogical(guard) ||
        !areWrittenAlike(guard.operands[0], index)) {
        return false;
    }
    const Bounds other = boundsOf(guard.operands[1], box, evaluator);
    return other && truthWithin(combine(guard.operands[1].joinedBy, {value, value}, *other)) == false;
}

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
    const IntervalSemantics semantics{box, evaluator};
    return fold(expression, semantics);
}

std::optional<bool> truthOf(const Expression& expression, const Box& box, const syntax::Evaluator& evaluator) {
    return truthWithin(boundsOf(expression, box, evaluator));
}

} // namespace partialmodel::fsp
