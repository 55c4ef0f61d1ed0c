#pragma once

#include "certify/folder.hpp"
#include "certify/verify/dimacs.hpp"

#include <partialmodel/certificate.hpp>

namespace partialmodel::proof {

/// Checks a claim's designs and replays its traces, and returns what is then left to solve. Throws `Refusal` if one of
/// them is wrong, or if the evidence does not fit the verdict.
std::vector<Obligation> obligationsOf(const Subject& subject, const Claim& claim, const Budget& budget);

/// For the claim with this index.
ObligationFiles filesOf(std::size_t index, const Claim& claim, const std::vector<Obligation>& obligations);

/// For a claim whose obligations have been discharged.
Evidence summarise(const Subject& subject, const Claim& claim, const ObligationFiles& files);

} // namespace partialmodel::proof
