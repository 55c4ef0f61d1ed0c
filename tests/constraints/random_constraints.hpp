#pragma once

#include "model/partial_model.hpp"
#include "support/tuning.hpp"

namespace partialmodel::testing {

inline constexpr Tuning::Constraints inSolver{.workForDiagram = 0, .workForDiagramOfFeatures = 0};

/// Up to a dozen decisions, some with several values, under clauses, equivalences, definitions and alternatives. Its
/// one property is a condition on about half of the decisions.
model::PartialModel randomConstraints(std::uint64_t seed);

} // namespace partialmodel::testing
