#pragma once

#include "logic/scope.hpp"
#include "model/run.hpp"

namespace partialmodel::engine {

/// Swaps of two like processes that leave the network as it is (Ip and Dill, "Better verification through symmetry",
/// 1996). A swap exchanges their actions too, and may renumber the locations of the processes that they share these
/// with. States that swaps turn into each other reach the same deadlocks and errors, so a search needs only one of
/// them.
class Symmetry {
public:
    /// The swaps hold in each design of the scope. There are none under priority, or with variables.
    Symmetry(const model::Network& network, logic::Scope& scope);

    bool isTrivial() const { return swaps_.empty(); }
    /// Applies swaps until none makes the state smaller. That mostly gives the same state for all that are symmetric.
    void normalise(model::GlobalState& state) const;

private:
    /// A process's new location is `renumbering[location of source]`.
    struct Change {
        model::ProcessId target;
        model::ProcessId source;
        std::vector<model::StateId> renumbering;
    };

    /// Each has the two processes' changes first.
    std::vector<std::vector<Change>> swaps_;
};

} // namespace partialmodel::engine
