#pragma once

#include "support/draws.hpp"

#include <partialmodel/model.hpp>

namespace partialmodel::testing {

/// A small Promela program with the decisions `A`, a field of `features`, and `k`, the first value of a global.
struct RandomProgram {
    std::string text;
    /// Whether an index may leave its array, or a d_step may block. SPIN cannot go on from there.
    bool mayErr = false;
    /// Whether a process has an accept label, which SPIN counts against every formula.
    bool accepts = false;

    /// With only the designs that have these values.
    Model load(const Design& values = {}) const;
    static std::vector<Design> designs();
    /// The global scalars, which every program has.
    static const std::vector<std::string>& globals();
};

/// Each program uses only a few kinds of construct, so that those meet each other often.
RandomProgram randomProgram(Draws& draws);
/// A few processes that mostly run for ever, and formulas with premises. It has none of the `globals`.
RandomProgram loopingProgram(Draws& draws);

/// Runs `test` on each seed, and reports the smallest program that fails. With PARTIALMODEL_UNSHRUNK set, it prints
/// each failure as it is and goes on.
void forEachProgram(std::uint64_t usualCount,
                    const std::function<std::string(const RandomProgram&, std::uint64_t seed)>& test,
                    RandomProgram (*generate)(Draws&) = randomProgram);

} // namespace partialmodel::testing
