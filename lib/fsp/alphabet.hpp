#pragma once

#include "fsp/local_processes.hpp"
#include "fsp/primitive.hpp"

#include <unordered_set>

namespace partialmodel::fsp {

/// The most cases into which the indices of one process may be split in the search for its alphabet.
inline constexpr std::size_t maxIndexCases = 2'000'000;

/// Adds the actions of every local process at every declared index, reachable or not, as LTSA does.
///
/// This is branch and bound. A range of indices is halved only where a label, or a guard above one, depends on it, and
/// is left as soon as interval arithmetic shows that it can give no label that `alphabet` lacks.
void completeAlphabet(std::unordered_set<ActionId>& alphabet, const LocalProcesses& locals,
                      const SequentialLookup& sequential, Context& context);

} // namespace partialmodel::fsp
