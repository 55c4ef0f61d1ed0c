#pragma once

#include "lts/guarded_graph.hpp"

#include <partialmodel/lts.hpp>

namespace partialmodel::lts {

/// The designs in which two systems are not bisimilar. `relation` is `Strong` or `Weak`. It works on pairs of states,
/// so for one design "lts/bisimulation.hpp" is far quicker.
logic::DesignSet designsWithoutBisimulation(const GuardedGraph& graph, const GuardedGraph::Places& first,
                                            const GuardedGraph::Places& second, Relation relation);

} // namespace partialmodel::lts
