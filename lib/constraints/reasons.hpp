#pragma once

#include "logic/design_queries.hpp"

namespace partialmodel::constraints {

/// The places of some constraints that no valuation satisfies, with none to spare. That must be so for all of them.
std::vector<std::size_t> minimalClash(const logic::Formulas& formulas, std::span<const logic::Formula> constraints,
                                      const Budget& budget);
/// The places of some constraints that leave a decision only these values, with none to spare. All of them must.
std::vector<std::size_t> minimalReason(const logic::Formulas& formulas, std::span<const logic::Formula> constraints,
                                       logic::VariableId decision, const logic::ValueSet& values, const Budget& budget);

/// Reports the places of candidates that can all be dropped together, since the rest imply them. Later ones are tried
/// first. The constraints must have a solution. If it throws `Interrupted`, what it has reported is right.
void findImplied(const logic::Formulas& formulas, std::span<const logic::Formula> constraints,
                 const std::vector<bool>& candidates, const std::function<void(std::size_t)>& report,
                 const Budget& budget);

} // namespace partialmodel::constraints
