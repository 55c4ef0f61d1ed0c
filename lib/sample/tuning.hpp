#pragma once

#include <cstddef>

namespace partialmodel::sample {

struct Sampling {
    /// Each design reads the list of combinations that it may cover. Where there are more, a random part stands in.
    std::size_t listedCombinations = 1'000'000;
    /// Such a list is drawn afresh when one part in so many is left.
    std::size_t redrawAt = 8;
    /// A longer reason why settings clash seldom applies again.
    std::size_t longestLearntClause = 8;
    /// The search for a smaller sample ends after this much work, a few seconds, or so many passes without a gain.
    std::size_t workForShrinking = 200'000'000;
    std::size_t idlePasses = 200;
};

inline constexpr Sampling tuning;

} // namespace partialmodel::sample
