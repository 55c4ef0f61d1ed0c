#pragma once

#include "engine/walk/follower.hpp"
#include "engine/walk/relaxed_plan.hpp"
#include "engine/walk/scheduler.hpp"

#include <deque>

namespace partialmodel::engine {

/// Looks for violations of formulas by simulation. One formula leads a walk: the walk heads for what that formula's
/// violation needs, and avoids what would end it. The others follow, so one set of walks serves them all.
class FormulaWalks {
public:
    /// Receives each violation, which has been replayed. Its formula then follows no more walks, but can still lead.
    using Listener = std::function<void(const Task&, const Trace&)>;

    /// The tasks are on the context's plain network, and must outlive the walks.
    FormulaWalks(const Context& context, const std::vector<const Task*>& tasks, Listener listener);

    /// Takes one walk, and returns the leader's violation if it finds one. With a `target`, it heads for those
    /// locations.
    std::optional<Trace> walk(const Task& leader, const logic::Valuation& design,
                              const model::GlobalState* target = nullptr);
    /// A formula that is settled need not follow.
    void dismiss(const Task& task);

private:
    bool goesOn() const { return !found_ && leader_->isAlive() && !simulator_.inError() && !enabled_.all().empty(); }
    void start(const Task& leader);
    void wander(std::size_t steps);
    bool pursue(const model::GlobalState* target);
    void planFor(const std::vector<ltl::NodeId>& wishes);
    void take(model::ActionId action, std::optional<model::Move> wanted = std::nullopt);
    void lookForLoops();
    void finish();
    bool report(Follower& follower, std::optional<std::size_t> loopStart);

    Context context_;
    Tuning::Walks tuning_;
    Listener listener_;
    std::mt19937_64 random_;
    logic::Scope scope_;
    model::Simulator simulator_;
    model::EnabledActions enabled_;
    Scheduler scheduler_;
    RelaxedPlan plan_;
    std::deque<Follower> followers_;
    std::vector<Follower*> undismissed_;
    /// For each task, the walks that it has led.
    std::unordered_map<const Task*, std::uint64_t> walksLed_;

    // The walk in hand.
    logic::Valuation design_;
    Follower* leader_ = nullptr;
    std::vector<Follower*> following_;
    std::optional<Trace> found_;
    model::Run run_;
    std::vector<model::Move> moves_;
    /// The hash of each state so far, and the step at which the walk was last in that state before.
    std::vector<std::pair<std::uint64_t, std::uint32_t>> visits_;
    IndexTable firstVisits_;
    std::vector<std::uint32_t> lastVisits_;
    bool seeksLoops_ = false;
    /// A loop that fairness rules out is refused, and only so many are tried.
    int refusalsLeft_ = 0;
    bool leaderLooped_ = false;
};

} // namespace partialmodel::engine
