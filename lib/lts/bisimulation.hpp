#pragma once

#include "lts/lts.hpp"

namespace partialmodel::lts {

/// Classes are numbered in the order of their lowest states.
Classes strongBisimulation(const Lts& lts, const Budget& budget);

/// Whether a state that can go on with `tau` for ever differs from one that cannot.
enum class Divergence : std::uint8_t { Ignored, Kept };

/// Whether a `tau` into ERROR may go unnoticed. Where it may not, there must be at most one ERROR.
enum class TauToError : std::uint8_t { Silent, Noticed };

/// The state that is equivalent to no other under that rule.
std::optional<State> standsApart(const Lts& lts, TauToError rule);

struct Quotient {
    /// Every `tau` leads to a lower state. Where divergence is kept, a `divergenceMark` stands for each cycle.
    Lts lts;
    Classes classes;
};

Quotient branchingQuotient(const Lts& lts, Divergence divergence, TauToError rule, const Budget& budget);

/// Milner's observational equivalence, which ignores divergence.
Classes weakBisimulation(const Lts& lts, TauToError rule, const Budget& budget);

/// The number of its classes, with ERROR apart, if weak steps may pass through the states `ignored` but never end
/// there. Every `tau` must lead to a lower state.
State countWeakClasses(const Lts& lts, std::span<const State> ignored, const Budget& budget);

} // namespace partialmodel::lts
