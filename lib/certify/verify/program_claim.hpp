#pragma once

#include "certify/verify/dimacs.hpp"

namespace partialmodel::proof {

/// Certificates of a program cover deadlock, safety, and `[]p` for a proposition p.
bool coversInProgram(const model::Property& property);

/// As `inductionObligations` and `replay`, for a network that has a program. A trace has a step for each command.
std::vector<Obligation> programObligations(const Subject& subject, const model::Property& property,
                                           const std::optional<logic::Valuation>& design, const Invariant& invariant,
                                           const Budget& budget);
logic::Formula replayProgram(const Subject& subject, const model::Property& property, const Trace& trace,
                             logic::Formulas& formulas, const Budget& budget);

} // namespace partialmodel::proof
