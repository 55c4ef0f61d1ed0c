#pragma once

#include "logic/formula.hpp"

#include <partialmodel/model.hpp>

#include <optional>
#include <set>

namespace partialmodel::testing {

/// The values that these global cells have together between the steps of one design, each as a line of numbers.
/// It uses no reduction, and gives nothing if there are more than so many states, or more processes than it has room
/// for.
std::optional<std::set<std::string>> reachedValuations(const Model& model, const Design& design,
                                                       const std::vector<std::string>& cells, std::size_t mostStates);

logic::Valuation valuationOf(const Model& model, const Design& design);

} // namespace partialmodel::testing
