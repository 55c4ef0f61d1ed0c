#pragma once

#include "encode/state_circuit.hpp"
#include "engine/live_parts.hpp"

namespace partialmodel::engine {

/// Weights on local states whose sum no live transition changes. The starts, and states not listed, weigh 0, so the
/// sum is 0 in every reachable state.
struct LinearInvariant {
    struct Term {
        model::ProcessId process;
        model::StateId state;
        std::int64_t weight;
    };
    /// Ordered by process and state.
    std::vector<Term> terms;
};

/// A sparse basis of them, and a few of its combinations. Where that would take too long, only some.
std::vector<LinearInvariant> findLinearInvariants(const LiveParts& live);

/// That the sum is 0, or less than that where the formula would be too large.
logic::Formula toFormula(const LinearInvariant& invariant, const Budget& budget, encode::StateCircuit& circuit);

} // namespace partialmodel::engine
