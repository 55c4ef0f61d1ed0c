#pragma once

#include "lts/equivalence.hpp"
#include "lts/guarded_graph.hpp"

/// Whether a system does only what a specification allows: Roscoe, "Understanding Concurrent Systems", has the traces
/// and the stable failures. To be at END, or at ERROR, counts as an action. `relation` is `Trace` or `Failures`.
namespace partialmodel::lts {

/// Nothing, if the system refines the specification. A trace is a shortest one. Throws `TooLarge`.
std::optional<Difference> breachOfRefinement(Lts system, const Lts& specification, Relation relation,
                                             const Budget& budget);

/// The designs in which it does not. Throws `TooLarge`.
logic::DesignSet designsWithoutRefinement(const GuardedGraph& graph, const GuardedGraph::Places& system,
                                          const GuardedGraph::Places& specification, Relation relation);

} // namespace partialmodel::lts
