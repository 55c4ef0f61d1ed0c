#pragma once

#include "model/designs.hpp"

namespace partialmodel::verdict {

/// A flag for each transition of each process.
using TransitionFlags = std::vector<std::vector<bool>>;

/// Flags transitions that no design ever takes. It looks only at those of a place in the source, or of a decision, that
/// has no transition which is taken. If it throws `Interrupted`, the flags set so far are right.
void findDeadTransitions(const model::Network& network, model::Designs& designs, TransitionFlags& dead);

/// The states that a process gets to without its dead transitions, whatever the guards.
std::vector<bool> liveStates(const model::Process& process, const std::vector<bool>& dead);

/// A dead place in the source that a live state leads to. What lies behind it is not listed again.
struct DeadBranch {
    const model::Process* process;
    const model::Transition* transition;
    /// How many more processes have the same place.
    std::size_t otherCopies = 0;
};
std::vector<DeadBranch> listDeadBranches(const model::Network& network, const TransitionFlags& dead);

/// The open decisions that no behaviour depends on, and that no constraint ties to a decision on which some does.
/// Features are not among them: a feature model describes more than one behaviour.
std::vector<logic::VariableId> findIdleDecisions(const model::PartialModel& model, model::Designs& designs,
                                                 const TransitionFlags& dead);

} // namespace partialmodel::verdict
