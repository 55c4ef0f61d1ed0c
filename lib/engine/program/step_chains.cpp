#include "engine/program/step_chains.hpp"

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
        if (notesMovers_) {
            movers_.push_back((previous == program::none ? 0 : movers_[previous]) | machine_.movers(index));
        }
        if (steps != nullptr) {
            steps->append(successors[index].action, machine_.moves(index));
        }
    }
}

bool StepChains::isWorthLooking() {
    if (looks_ >= tuning_.looksInTrial) {
        statesOfRest_ = finds_ * tuning_.looksPerFind < looks_ ? tuning_.restPerTrial * looks_ : 0;
        looks_ = finds_ = 0;
    }
    statesOfRest_ -= statesOfRest_ > 0 ? 1 : 0;
    return ample_ != nullptr && statesOfRest_ == 0;
}

void StepChains::take(std::span<const model::Successor> successors, model::Run* steps) {
    links_.clear();
    movers_.clear();
    add(successors, program::none, steps);
}

void StepChains::appendChain(model::Run& run, const model::Run& steps, std::uint32_t link) const {
    std::vector<std::uint32_t> chain;
    for (; link != program::none; link = links_[link].previous) {
        chain.push_back(link);
    }
    std::for_each(chain.rbegin(), chain.rend(), [&](std::uint32_t each) { run.append(steps[each]); });
}

void StepChains::follow(std::span<const model::Successor> successors, bool wereAmple, model::Run* steps) {
    finds_ += wereAmple ? 1 : 0;
    take(successors, steps);
    const std::size_t mostPassed = ample_ != nullptr ? tuning_.mostPassedPerSuccessor * links_.size() : 0;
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
