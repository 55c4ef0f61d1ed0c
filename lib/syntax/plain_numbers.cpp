// Nearly every expression of a large process is arithmetic on numbers, which needs no labels, formulas or messages.

#include "syntax/evaluator.hpp"
#include "syntax/fold.hpp"

namespace partialmodel::syntax {
namespace {

/// Expressions as bare numbers. After anything else, the terms mean nothing.
struct NumberSemantics {
    using Term = int;
    struct Connective {
        bool add(int operand, Span /*where*/) {
            holds = operand != 0;
            return holds == isAnd;
        }
        int result() const { return holds ? 1 : 0; }

        bool isAnd;
        bool holds = false;
    };

    static int number(int value) { return value; }

    int name(const Expression& name, Comparand /*comparand*/) {
        const int* value = std::get_if<int>(evaluator.find(name.name, scope));
        return value != nullptr ? *value : giveUp();
    }

    int ofLabel(const Expression& /*expression*/) { return giveUp(); }
    int sum(const Expression& /*expression*/) { return giveUp(); }

    int binary(int left, Operator op, int right, Span /*where*/) {
        ++work;
        const Outcome outcome = apply(op, left, right);
        return outcome.fault == nullptr ? outcome.value : giveUp();
    }

    static Connective connective(bool isAnd) { return {isAnd}; }

    int giveUp() {
        isPlain = false;
        return 0;
    }

    const Evaluator& evaluator;
    const Scope& scope;
    std::size_t work = 1;
    bool isPlain = true;
};

} // namespace

std::optional<int> Evaluator::plainNumber(const Expression& expression, const Scope& scope) const {
    NumberSemantics semantics{*this, scope};
    const int value = fold(expression, semantics);
    budget_.tick(semantics.work);
    return semantics.isPlain ? std::optional(value) : std::nullopt;
}

} // namespace partialmodel::syntax
