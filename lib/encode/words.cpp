#include "encode/words.hpp"

#include <stdexcept>

namespace partialmodel::encode {
namespace {

using logic::Formula;
using model::Operation;

/// Every intermediate result has 32 bits. The pool folds the constant ones away, so narrow variables stay cheap.
struct Gates {
    static constexpr std::size_t width = 32;

    std::span<const model::ProcessVariable> variables;
    std::span<const Bits> values;
    logic::Formulas& formulas;

    static Bits constant(model::Integer value) {
        Bits bits;
        for (std::size_t bit = 0; bit < width; ++bit) {
            bits.push_back(Formula::constant((value >> bit & 1) != 0));
        }
        return bits;
    }

    Bits variable(std::uint32_t index) const {
        Bits bits = values[index];
        bits.resize(width, variables[index].type.isSigned ? Formula(bits.back()) : logic::never);
        return bits;
    }

    Bits apply(Operation op, std::span<const Bits> operands) const {
        const Bits& a = operands.front();
        const Bits& b = operands.back();
        switch (op) {
        case Operation::Not:
            return flag(!formulas.any(a));
        case Operation::And:
            return flag(formulas.both(formulas.any(a), formulas.any(b)));
        case Operation::Or:
            return flag(formulas.either(formulas.any(a), formulas.any(b)));
        case Operation::Equal:
            return flag(formulas.all(bitwise([&](std::size_t bit) { return formulas.same(a[bit], b[bit]); })));
        case Operation::Less:
            return flag(less(a, b, true));
        case Operation::Below:
            return flag(less(a, b, false));
        case Operation::Add:
            return sum(a, b, logic::never);
        case Operation::Subtract:
            return difference(a, b);
        case Operation::Multiply:
            return product(a, b);
        case Operation::Choose:
            return choose(formulas.any(a), operands[1], operands[2]);
        case Operation::Divide:
        case Operation::Remainder:
            return choose(formulas.any(b), divide(a, b, op == Operation::Remainder), constant(0));
        case Operation::BitAnd:
            return bitwise([&](std::size_t bit) { return formulas.both(a[bit], b[bit]); });
        case Operation::BitOr:
            return bitwise([&](std::size_t bit) { return formulas.either(a[bit], b[bit]); });
        case Operation::BitXor:
            return bitwise([&](std::size_t bit) { return !formulas.same(a[bit], b[bit]); });
        case Operation::ShiftLeft:
        case Operation::ShiftRight:
            return shifted(a, b, op == Operation::ShiftLeft);
        }
        throw std::logic_error("unknown operator");
    }

    static Bits bitwise(const auto& bitAt) {
        Bits bits;
        for (std::size_t bit = 0; bit < width; ++bit) {
            bits.push_back(bitAt(bit));
        }
        return bits;
    }

    static Bits flag(Formula truth) {
        return bitwise([&](std::size_t bit) { return bit == 0 ? truth : logic::never; });
    }

    /// The highest bit in which they differ decides, and the sign bit counts the other way.
    Formula less(const Bits& a, const Bits& b, bool isSigned) const {
        Formula result = logic::never;
        for (std::size_t bit = 0; bit < width; ++bit) {
            result =
                formulas.choose(formulas.same(a[bit], b[bit]), result, isSigned && bit + 1 == width ? a[bit] : b[bit]);
        }
        return result;
    }

    Bits sum(const Bits& a, const Bits& b, Formula carry) const {
        return bitwise([&](std::size_t bit) {
            const Formula equal = formulas.same(a[bit], b[bit]);
            const Formula digit = formulas.same(equal, carry);
            carry = formulas.choose(equal, a[bit], carry);
            return digit;
        });
    }

    Bits choose(Formula test, const Bits& a, const Bits& b) const {
        return bitwise([&](std::size_t bit) { return formulas.choose(test, a[bit], b[bit]); });
    }

    Bits difference(const Bits& a, const Bits& b) const {
        return sum(a, bitwise([&](std::size_t bit) { return !b[bit]; }), logic::always);
    }

    Bits negatedIf(Formula test, const Bits& a) const {
        return test == logic::never ? a : choose(test, difference(constant(0), a), a);
    }

    /// Long division of the magnitudes. The result is rounded towards 0.
    Bits divide(const Bits& a, const Bits& b, bool wantsRemainder) const {
        const Bits dividend = negatedIf(a.back(), a);
        const Bits divisor = negatedIf(b.back(), b);
        Bits quotient = constant(0);
        Bits rest = constant(0);
        std::size_t used = 0;
        for (std::size_t at = width; at-- > 0;) {
            used += used > 0 || dividend[at] != logic::never ? 1 : 0;
            if (used > 0) {
                rest.insert(rest.begin(), dividend[at]);
                rest.pop_back();
                quotient[at] = !less(rest, divisor, false);
                rest = choose(quotient[at], difference(rest, divisor), rest);
                std::fill(rest.begin() + static_cast<std::ptrdiff_t>(used), rest.end(), logic::never);
            }
        }
        return wantsRemainder ? negatedIf(a.back(), rest) : negatedIf(!formulas.same(a.back(), b.back()), quotient);
    }

    Bits shifted(Bits a, const Bits& count, bool goesLeft) const {
        for (std::size_t level = 0, step = 1; step < width; ++level, step *= 2) {
            const auto moved = [&](std::size_t bit) {
                return !goesLeft ? a[std::min(bit + step, width - 1)] : bit < step ? logic::never : a[bit - step];
            };
            a = choose(count[level], bitwise(moved), a);
        }
        return a;
    }

    Bits product(const Bits& a, const Bits& b) const {
        Bits total = constant(0);
        for (std::size_t shift = 0; shift < width; ++shift) {
            const auto row = [&](std::size_t bit) {
                return bit < shift ? logic::never : formulas.both(a[bit - shift], b[shift]);
            };
            total = sum(total, bitwise(row), logic::never);
        }
        return total;
    }
};

} // namespace

Bits bitsOf(model::Integer value) {
    return Gates::constant(value);
}

Bits gatesOf(Operation op, const std::vector<Bits>& operands, logic::Formulas& formulas) {
    return Gates{{}, {}, formulas}.apply(op, operands);
}

Formula truthOf(const model::DataExpression& expression, std::span<const model::ProcessVariable> variables,
                std::span<const Bits> values, logic::Formulas& formulas) {
    std::vector<Bits> stack;
    return formulas.any(expression.fold(Gates{variables, values, formulas}, stack));
}

std::vector<Bits> valuesAfter(const model::Effect& effect, std::span<const model::ProcessVariable> variables,
                              std::vector<Bits> values, logic::Formulas& formulas) {
    std::vector<Bits> stack;
    for (const auto& [variable, value] : effect.assignments) {
        values[variable] = value.fold(Gates{variables, values, formulas}, stack);
        values[variable].resize(variables[variable].type.bits);
    }
    return values;
}

} // namespace partialmodel::encode
