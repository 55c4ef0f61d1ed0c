#pragma once

#include "sample/draft.hpp"
#include "support/tuning.hpp"

namespace partialmodel::sample {

inline constexpr double maxCombinations = 4e9;
inline constexpr std::size_t maxSampleSize = 100'000;

/// Designs that together have every possible combination of `strength` settings. The draft must have designs.
///
/// Each new design takes as many missing combinations as fit, the hardest first. The sample is then shrunk by iterated
/// greedy (Culberson, 1992): the combinations are grouped by the design that first had them, and packed again with the
/// groups in another order. That never needs more designs, and often fewer.
std::vector<Row> cover(Draft& draft, std::size_t strength, std::uint64_t seed, const Budget& budget,
                       const Tuning::Sampling& numbers = usualTuning.sampling);

} // namespace partialmodel::sample
