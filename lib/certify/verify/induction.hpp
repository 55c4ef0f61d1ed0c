#pragma once

#include "certify/verify/dimacs.hpp"

namespace partialmodel::proof {

/// Whether it is progress, or a formula that a run can violate with no prefix doing so.
bool isLiveness(const model::Property& property);

/// That the invariant holds at the start, is kept by each step and excludes every violation, in one design or else in
/// all. Throws `Refusal` if the invariant is not about this model.
std::vector<Obligation> inductionObligations(const Subject& subject, const model::Property& property,
                                             const std::optional<logic::Valuation>& design, const Invariant& invariant,
                                             Fairness fairness, const Budget& budget);

/// The designs that violate a `Consistency`.
logic::Formula inconsistent(const model::Consistency& consistency, logic::Formulas& formulas);

} // namespace partialmodel::proof
