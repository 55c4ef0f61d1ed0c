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
    /// It has no cycle of `tau`. Where divergence is kept, a `divergenceMark` stands for each.
    Lts lts;
    Classes classes;
};

Quotient branchingQuotient(const Lts& lts, Divergence divergence, TauToError rule, const Budget& budget);

/// Milner's observational equivalence, which ignores divergence.
Classes weakBisimulation(const Lts& lts, TauToError rule, const Budget& budget);

} // namespace partialmodel::lts
