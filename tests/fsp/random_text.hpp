#pragma once

#include "support/draws.hpp"

#include <string>
#include <vector>

namespace partialmodel::testing {

/// Definitions that use the undeclared names `A` (0..1) and `B` (0..2) in guards, under every operator.
///
/// Whatever their values, each primitive process as written has the same alphabet, and reaches END either always or
/// never.
struct RandomText {
    explicit RandomText(Draws& draws);

    /// The system comes last.
    std::string definitions;
    /// The composites and `deterministic` processes, whose END may depend on the values. `NAME_ALONE` uses each.
    std::vector<std::string> mayLoseEnd;
};

} // namespace partialmodel::testing
