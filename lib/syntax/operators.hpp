#pragma once

#include "syntax/tree.hpp"

/// What the binary operators of expressions mean.
namespace partialmodel::syntax {

/// The result of an operator on 32-bit integers, or else why it has none.
struct Outcome {
    int value = 0;
    const char* fault = nullptr;
};
Outcome apply(Operator op, int left, int right);

inline bool isComparison(Operator op) {
    return op >= Operator::Equal && op <= Operator::GreaterOrEqual;
}

/// The comparison that says the same with its sides exchanged.
Operator mirrored(Operator op);

} // namespace partialmodel::syntax
