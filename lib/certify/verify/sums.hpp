#pragma once

#include "logic/formula.hpp"
#include "support/budget.hpp"

#include <map>
#include <optional>

namespace partialmodel::proof {

/// For each amount that it can add to a sum, the cases in which it does. It must not be empty, and the cases must
/// exclude each other and leave nothing out.
using Summand = std::map<std::int64_t, std::vector<logic::Formula>>;

/// That the sum is not 0. Null if the formula would be too large.
std::optional<logic::Formula> differsFromZero(logic::Formulas& formulas, const std::vector<Summand>& summands,
                                              const Budget& budget);

} // namespace partialmodel::proof
