#pragma once

#include "lts/lts.hpp"

#include <partialmodel/lts.hpp>

namespace partialmodel::lts {

/// The most states, summed over all the pairs of sets met, that a search for a difference may hold.
inline constexpr std::size_t maxComparedStates = 200'000'000;
/// The same, where the systems are known to differ and only a run is sought.
inline constexpr std::size_t maxExplainingStates = 10'000'000;

struct Difference {
    enum class Kind : std::uint8_t {
        /// One system can do `trace`, whose last label may be a mark, and the other cannot.
        Trace,
        /// After `trace`, one system can be in a state that offers just `offers`, and the other cannot.
        Offers,
        /// After `trace`, one system can be in a stable state that refuses all of `offers`, and the other cannot.
        Refusal,
        /// None of those: they settle a choice at different moments.
        Branching,
        /// The search for a trace passed its limit.
        Unexplained,
    };
    Kind kind = Kind::Branching;
    /// Whether "one system" is the first.
    bool ofFirst = true;
    std::vector<Label> trace;
    std::vector<Label> offers;
};

/// Nothing, if the systems are related. A trace is a shortest one, and has `tau` only under the strong relation.
/// For `Failures`, see "lts/refinement.hpp".
std::optional<Difference> difference(Lts first, const Lts& second, Relation relation, const Budget& budget);

} // namespace partialmodel::lts
