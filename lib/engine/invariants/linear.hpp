#pragma once

#include "engine/inductive_invariant.hpp"
#include "engine/invariants/live_parts.hpp"

namespace partialmodel::engine {

/// A sparse basis of the linear invariants, and a few of its combinations. Where that would take too long, only some.
std::vector<LinearInvariant> findLinearInvariants(const LiveParts& live, const Tuning::Invariants& tuning,
                                                  const Budget& budget);

/// That the sum is 0, or less than that where the formula would have more than `largest` gates.
logic::Formula toFormula(const LinearInvariant& invariant, std::size_t largest, const Budget& budget,
                         encode::StateCircuit& circuit);

} // namespace partialmodel::engine
