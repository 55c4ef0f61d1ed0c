#include "engine/explicit/persistent_sets.hpp"

#include <utility>

namespace partialmodel::engine {

using namespace model;

PersistentSets::PersistentSets(const Network& network, const Interpreter& interpreter, logic::Scope& scope,
                               const Tuning::PersistentSets& tuning)
    : interpreter_(interpreter), budget_(scope.space().budget()), tuning_(tuning),
      participants_(network.participants()), inGroup_(network.processes.size()), seeded_(inGroup_.size()),
      visited_(participants_.size()), enabled_(participants_.size()) {
    for (const Process& process : network.processes) {
        budget_.tick(process.transitions.size());
        auto& own = offered_.emplace_back(process.states.size());
        for (const Transition& t : process.transitions) {
            if (scope.simplify(t.guard) != logic::never && (own[t.from].empty() || own[t.from].back() != t.action)) {
                own[t.from].push_back(t.action);
            }
        }
    }
}

std::span<const ActionId> PersistentSets::offered(const Word* state, ProcessId process) const {
    return offered_[process][interpreter_.local(state, process)];
}

std::size_t PersistentSets::growGroup(const Word* state, ProcessId seed, std::size_t limit) {
    ++round_;
    pending_.clear();
    const auto join = [&](ProcessId process) {
        if (std::exchange(inGroup_[process], round_) != round_) {
            pending_.push_back(process);
        }
    };
    std::size_t size = 0;
    for (join(seed); !pending_.empty() && size < limit;) {
        const std::span<const ActionId> actions = offered(state, pending_.back());
        pending_.pop_back();
        budget_.tick(2 * actions.size());
        actionsExamined_ += actions.size();
        for (const ActionId action : actions) {
            if (std::exchange(visited_[action], round_) == round_) {
                continue;
            }
            // One member that refuses an action keeps it disabled. Otherwise all its participants must belong.
            std::optional<ProcessId> refuser;
            if (enabled_[action] == expansion_) {
                ++size;
            } else {
                for (const ProcessId other : participants_[action]) {
                    if ((!refuser || inGroup_[other] == round_) &&
                        !std::ranges::binary_search(offered(state, other), action)) {
                        refuser = other;
                    }
                }
            }
            if (refuser) {
                join(*refuser);
            } else {
                std::ranges::for_each(participants_[action], join);
            }
        }
    }
    return std::min(size, limit);
}

bool PersistentSets::choose(const Word* state, std::span<const Product::Step> steps, std::vector<bool>& chosen) {
    if (steps.size() < 2 || stepsKept_ > tuning_.trialSteps + 2 * stepsSaved_ ||
        actionsExamined_ > tuning_.trialActions + tuning_.actionsPerSavedStep * stepsSaved_) {
        return false;
    }
    ++expansion_;
    std::size_t smallest = 0;
    for (const Product::Step& step : steps) {
        smallest += std::exchange(enabled_[step.action], expansion_) != expansion_ ? 1 : 0;
    }
    // A private action is the likeliest to make a group of one.
    const auto parties = [&](const Product::Step& step) { return participants_[step.action].size(); };
    const std::size_t first = std::ranges::min_element(steps, {}, parties) - steps.begin();
    bool found = false;
    for (std::size_t seed = 0; seed < std::min(steps.size(), tuning_.mostSeeds) && smallest > 1; ++seed) {
        const ProcessId process = participants_[steps[(first + seed) % steps.size()].action].front();
        if (std::exchange(seeded_[process], expansion_) == expansion_) {
            continue;
        }
        if (const std::size_t size = growGroup(state, process, smallest); size < smallest) {
            smallest = size;
            found = true;
            chosen.resize(steps.size());
            for (std::size_t index = 0; index < steps.size(); ++index) {
                chosen[index] = visited_[steps[index].action] == round_;
            }
        }
    }
    const std::size_t kept = found ? std::ranges::count(chosen, true) : steps.size();
    stepsKept_ += kept - 1;
    stepsSaved_ += steps.size() - kept;
    return found;
}

} // namespace partialmodel::engine
