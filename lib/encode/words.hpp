#pragma once

#include "logic/formula.hpp"
#include "model/expression.hpp"

/// The one translation of expressions over variables to gates.
namespace partialmodel::encode {

/// A number in two's complement, lowest bit first. A variable has as many bits as its type.
using Bits = std::vector<logic::Formula>;

/// Both work on all 32 bits.
Bits bitsOf(model::Integer value);
Bits gatesOf(model::Operation op, const std::vector<Bits>& operands, logic::Formulas& formulas);

/// That an expression is true, given the bits of each variable.
logic::Formula truthOf(const model::DataExpression& expression, std::span<const model::ProcessVariable> variables,
                       std::span<const Bits> values, logic::Formulas& formulas);

/// The bits of each variable after an effect's assignments.
std::vector<Bits> valuesAfter(const model::Effect& effect, std::span<const model::ProcessVariable> variables,
                              std::vector<Bits> values, logic::Formulas& formulas);

} // namespace partialmodel::encode
