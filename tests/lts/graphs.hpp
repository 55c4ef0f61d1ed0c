#pragma once

#include "lts/state_space.hpp"

#include <random>
#include <set>

namespace partialmodel::testing {

/// Labels for graphs that are written out.
inline constexpr lts::Label a = lts::firstAction;
inline constexpr lts::Label b = lts::firstAction + 1;
inline constexpr lts::Label c = lts::firstAction + 2;

struct Arc {
    lts::State from;
    lts::Label label;
    lts::State to;
};

/// It has the states up to the highest one named, and starts at 0.
lts::Lts graphOf(const std::vector<Arc>& arcs);

/// Up to ten states, all reachable, with few labels and much `tau`. It may have an END and an ERROR.
lts::Lts randomGraph(std::mt19937_64& random);

enum class Bisimulation { Strong, Branching, Weak };

/// The greatest bisimulation, straight from its definition, as a matrix.
std::vector<std::vector<bool>> naiveRelation(const lts::Lts& graph, Bisimulation kind,
                                             std::optional<lts::State> apart = std::nullopt);

/// The states in which a trace from the start can end. Unless `strong`, `tau` is free.
std::set<lts::State> statesAfter(const lts::Lts& graph, const std::vector<lts::Label>& trace, bool strong);

} // namespace partialmodel::testing
