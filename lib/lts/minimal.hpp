#pragma once

#include "lts/lts.hpp"

namespace partialmodel::lts {

/// The most states that `deterministic` may make, and the most members that their sets may have in all.
inline constexpr std::size_t maxSubsets = 10'000'000;
inline constexpr std::size_t maxSubsetMembers = 200'000'000;

/// The result of an operator. Its operand must have only reachable states, with at most one END and one ERROR.
struct Derived {
    Lts lts;
    /// For each state, one of the operand's that it stands for.
    std::vector<State> origin;

    /// With its origins traced further back, where the operand was itself derived.
    Derived after(const std::vector<State>& earlier) &&;
};

/// FSP's `minimal` on a primitive process: the quotient by weak bisimulation, in which ERROR is like no other state.
Derived minimalProcess(const Lts& lts, const Budget& budget);

/// FSP's `minimal` on a composite. It first bypasses the states that have only `tau` exits, but for the start.
Derived minimalComposite(const Lts& lts, const Budget& budget);
/// The number of its states, with ERROR, which can be found far faster.
State minimalCompositeSize(const Lts& lts, const Budget& budget);

/// FSP's `deterministic`. A trace that can lead to ERROR does so, and one leads to END if it can lead nowhere else.
/// The result is minimised, unless the operand was deterministic already.
Derived deterministic(const Lts& lts, const Budget& budget);

/// FSP's `property`: every state but ERROR gets an edge to ERROR for each label of `alphabet` that it lacks.
Lts completed(const Lts& lts, std::span<const Label> alphabet, const Budget& budget);

} // namespace partialmodel::lts
