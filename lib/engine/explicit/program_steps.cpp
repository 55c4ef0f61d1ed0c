#include "engine/explicit/program_steps.hpp"

namespace partialmodel::engine {

ProgramSteps::ProgramSteps(const Task& task, program::Machine& machine, bool anyOrder, const Budget& budget)
    : machine_(machine), store_(machine.words()) {
    const program::Program& program = *task.network().program;
    // A never claim may count steps, as X does.
    if (anyOrder && task.violation() != nullptr && !task.violation()->countsSteps() && program.claim == program::none &&
        task.fairness() != Fairness::Choice && !task.options().bound) {
        ample_.emplace(program, task.isFairToThreads(), budget);
    }
}

std::span<const model::Successor> ProgramSteps::expand(const model::Word* state, DesignSet designs) {
    std::span<const model::Successor> successors;
    const program::ProcessId alone =
        ample_ ? ample_->expand(machine_, state, logic::allDesigns, successors) : program::none;
    isReduced_ = alone != program::none && mayTakeAlone(state, alone, successors.size());
    return isReduced_ && designs == logic::allDesigns
               ? successors
               : machine_.expand(state, designs, isReduced_ ? alone : program::none);
}

bool ProgramSteps::mayTakeAlone(const model::Word* state, program::ProcessId process, std::size_t successors) {
    const std::uint32_t source = store_.add(state).index;
    known_.resize(store_.size());
    if (!known_[source].isAmple) {
        const std::uint32_t least = known_[source].level + (ample_->closesLoop(machine_, state, process) ? 1 : 0);
        bool climbs = true;
        for (std::size_t index = 0; index < successors && climbs; ++index) {
            const std::uint32_t target = store_.add(machine_.target(index)).index;
            known_.resize(store_.size(), {least});
            climbs = known_[target].level >= least;
        }
        known_[source].isAmple = climbs;
    }
    return *known_[source].isAmple;
}

} // namespace partialmodel::engine
