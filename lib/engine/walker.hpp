#pragma once

#include "engine/engine.hpp"

#include <array>
#include <random>

namespace partialmodel::engine {

/// Looks for a deadlock, ERROR or frozen processes in one design by simulation. A step costs only as much as its
/// participants, so it finds deep violations of large networks that no search would reach. It never proves anything.
class Walker {
public:
    Walker(const Task& task, logic::DesignSpace& space);

    /// Temporal formulas are not followed.
    bool suitsTask() const { return task_.violation() == nullptr; }

    /// The shortest violation that some random walks of at most `steps` find. They take no transition whose guard
    /// mentions one of the `avoided` decisions.
    std::optional<Trace> wander(const logic::Valuation& design, std::size_t steps,
                                const std::vector<bool>& avoided = {});
    std::optional<Trace> wander(const logic::Valuation& design) { return wander(design, usualSteps_); }
    /// A violation on the way to `target`, by steps that bring the processes nearer to their part of it.
    std::optional<Trace> approach(const logic::Valuation& design, const model::GlobalState& target);

private:
    void adopt(const logic::Valuation& design, const std::vector<bool>& avoided);
    bool usable(logic::Formula guard) const { return (*truth_)(guard) && !avoided_[guard.node()]; }
    std::optional<Trace> descend(const logic::Valuation& design);
    void restart();
    void account(model::ProcessId id, int change);
    void setEnabled(model::ActionId action, bool enabled);
    /// The actions that can be taken now.
    const std::vector<model::ActionId>& choices() const { return enabled_[enabled_[1].empty() ? 0 : 1]; }
    /// Chooses each participant's move into `moves_`, and returns the change in the distance to the target.
    std::int64_t plan(model::ActionId action);
    void take(model::ActionId action);
    void measureDistances(const model::GlobalState& target);
    std::optional<Trace> conclude(const logic::Valuation& design);

    const Task& task_;
    const model::Network& network_;
    logic::DesignSpace& space_;
    std::vector<std::vector<model::ProcessId>> participants_;
    /// For each process and state, its transitions, but for those on actions that it offers everywhere.
    std::vector<std::vector<std::vector<const model::Transition*>>> watched_;
    /// For each action, the participants that do not offer it everywhere.
    std::vector<int> watchers_;
    std::size_t usualSteps_ = 0;
    std::mt19937_64 random_;

    std::optional<logic::Evaluation> truth_;
    /// By formula node.
    std::vector<bool> avoided_;
    std::vector<std::vector<std::uint32_t>> distance_;
    model::GlobalState state_;
    bool inError_ = false;
    model::Run run_;
    std::vector<int> refusals_;
    /// The ordinary actions, and the urgent ones.
    std::array<std::vector<model::ActionId>, 2> enabled_;
    std::vector<std::uint32_t> place_;
    std::vector<model::Move> moves_;
};

/// Takes out the detours of a violation without a loop, and the steps that its ending does not depend on.
Trace shorten(const Task& task, const Trace& trace, logic::DesignSpace& space);

} // namespace partialmodel::engine
