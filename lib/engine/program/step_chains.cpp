#include "engine/program/step_chains.hpp"
#include "support/tuning.hpp"

namespace partialmodel::engine {

void StepChains::add(std::span<const model::Successor> successors, std::uint32_t previous, model::Run* steps) {
    const std::size_t words = machine_.words();
    if (const std::size_t needed = (links_.size() + successors.size()) * words; states_.size() < needed) {
        states_.resize(2 * needed);
    }
    for (std::size_t index = 0; index < successors.size(); ++index) {
        if (successors[index].failing) {
            continue;
        }
        std::copy_n(machine_.target(index), words, &states_[links_.size() * words]);
        links_.push_back({successors[index].designs, previous});
        if (steps != nullptr) {
            steps->append(successors[index].action, machine_.moves(index));
        }
    }
}

bool StepChains::isWorthLooking() {
    // The same trial as for the persistent sets of a network.
    constexpr std::size_t restPerTrial = 4;
    const Tuning::PersistentSets& tuning = usualTuning.persistentSets;
    if (looks_ >= tuning.trialSteps) {
        statesOfRest_ = finds_ * tuning.actionsPerSavedStep < looks_ ? restPerTrial * looks_ : 0;
        looks_ = finds_ = 0;
    }
    statesOfRest_ -= statesOfRest_ > 0 ? 1 : 0;
    return ample_ != nullptr && statesOfRest_ == 0;
}

void StepChains::follow(std::span<const model::Successor> successors, bool wereAmple, model::Run* steps) {
    links_.clear();
    finds_ += wereAmple ? 1 : 0;
    add(successors, program::none, steps);
    const std::size_t mostPassed = ample_ != nullptr ? usualTuning.programs.mostPassedPerSuccessor * links_.size() : 0;
    for (std::uint32_t index = 0; index < std::min(links_.size(), mostPassed); ++index) {
        ++looks_;
        if (ample_->expand(machine_, state(index), links_[index].designs, successors, wereAmple) != program::none) {
            ++finds_;
            links_[index].isEnd = false;
            add(successors, index, steps);
        }
    }
}

} // namespace partialmodel::engine
