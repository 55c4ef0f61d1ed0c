#pragma once

#include "verdict/proof.hpp"

namespace partialmodel::session {

inline constexpr unsigned maxCounterexamples = 1000;

/// Up to `options.counterexamples - 1` more violations of the proof's property, each for another reason than the
/// proof's and than those before it. A reason is the places in the source at which a run goes wrong.
///
/// It bans one step of a known run from the model, the last step first, and searches again. So it finds a run only if
/// that avoids some step of each earlier one. It returns what it has at a limit, or at the end of the allowance.
std::vector<Counterexample> findOtherRuns(const model::PartialModel& model, const Proof& proof,
                                          const CheckOptions& options, const Control& control,
                                          Budget::Clock::duration allowance);

} // namespace partialmodel::session
