#pragma once

#include "workspace/changes/matching.hpp"
#include "workspace/changes/version.hpp"

namespace partialmodel::changes {

/// For each decision that is gone, the value in whose favour it was taken out, if something tells: a constraint that
/// had forced it, a constant or a method of its name, or what the processes do now.
std::vector<std::optional<int>> inferValues(const Version& before, const Version& now, const Matching& matching,
                                            const Budget& budget);

} // namespace partialmodel::changes
