#include "engine/explicit/loop_conditions.hpp"

namespace partialmodel::engine {

LoopConditions::LoopConditions(const Task& task, const Product& product, logic::DesignSpace& space)
    : product_(product), space_(space), program_(task.network().program.get()),
      isWeak_(task.fairness() == Fairness::Weak), canMove_(task.network().processes.size()) {
    if (task.violation() != nullptr) {
        premises_ = task.violation()->premises;
    }
    for (model::ProcessId id = 0; task.isFairToThreads() && id < canMove_.size(); ++id) {
        if (task.network().processes[id].role == model::Role::Thread) {
            threads_.push_back(id);
        }
    }
}

void LoopConditions::readState() {
    std::ranges::fill(canMove_, logic::noDesigns);
    for (const model::Interpreter::Successor& successor : product_.successors()) {
        if (program_ != nullptr && successor.action >= program_->commands.size()) {
            continue;
        }
        for (const model::ProcessId id : product_.interpreter().participants(successor.action)) {
            canMove_[id] = space_.either(canMove_[id], successor.designs);
        }
    }
}

DesignSet LoopConditions::requests(std::size_t pair, const Product::Step& step) const {
    if (pair >= premises_.size()) {
        return isWeak_ ? logic::allDesigns : canMove_[threads_[pair - premises_.size()]];
    }
    const std::optional<ltl::NodeId> settles = premises_[pair].settles;
    return settles ? space_.complement(product_.automaton().truth(step.letter, *settles)) : logic::allDesigns;
}

DesignSet LoopConditions::responds(std::size_t pair, const Product::Step& step) const {
    if (pair < premises_.size()) {
        const std::optional<ltl::NodeId> recurs = premises_[pair].recurs;
        return recurs ? product_.automaton().truth(step.letter, *recurs) : logic::noDesigns;
    }
    const model::ProcessId thread = threads_[pair - premises_.size()];
    if (program_ != nullptr ? product_.interpreter().machine()->involves(step.successor, thread)
                            : std::ranges::binary_search(product_.interpreter().participants(step.action), thread)) {
        return logic::allDesigns;
    }
    return isWeak_ ? space_.complement(canMove_[thread]) : logic::noDesigns;
}

} // namespace partialmodel::engine
