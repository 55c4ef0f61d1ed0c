#pragma once

#include "engine/engine.hpp"
#include "model/enabled_actions.hpp"

#include <random>

namespace partialmodel::engine {

/// Looks for a deadlock, ERROR or frozen processes in one design by simulation. A step costs only as much as its
/// participants, so it finds deep violations of large networks that no search would reach. It never proves anything,
/// and leaves temporal formulas to `FormulaWalks`.
class RandomWalk {
public:
    explicit RandomWalk(const Context& context);

    /// The shortest violation that some random walks of at most `steps` find. They take no transition whose guard
    /// mentions one of the `avoided` decisions.
    std::optional<Trace> wander(const logic::Valuation& design, std::size_t steps,
                                const std::vector<bool>& avoided = {});
    std::optional<Trace> wander(const logic::Valuation& design) { return wander(design, usualSteps_); }

    /// A violation on the way to `target`, by steps that bring the processes nearer to their part of it.
    std::optional<Trace> approach(const logic::Valuation& design, const model::GlobalState& target);

private:
    void restart();
    bool canMove() const { return !simulator_.inError() && !enabled_.all().empty(); }
    /// Chooses each participant's move into `moves_`, and returns the change in the distance to the target.
    std::int64_t plan(model::ActionId action);
    void take(model::ActionId action);
    void measureDistances(const model::GlobalState& target);
    std::optional<Trace> descend(const logic::Valuation& design);
    /// Whether the walk may have ended in a violation.
    bool isPromising() const;
    /// The walk as a short violation, if it is one. It starts the simulator anew.
    std::optional<Trace> conclude(const logic::Valuation& design);

    const Task& task_;
    const model::Network& network_;
    const Budget& budget_;
    Tuning::Walks tuning_;
    model::Simulator simulator_;
    model::EnabledActions enabled_;
    std::size_t usualSteps_ = 0;
    std::mt19937_64 random_;

    /// For each process and location, the steps to the target. Empty in a walk without one.
    std::vector<std::vector<std::uint32_t>> distance_;
    model::Run run_;
    std::vector<model::Move> moves_;
};

Answer foundByWalk(Trace trace);
/// Walks in one design after another until one is a violation, or the budget runs out.
std::unique_ptr<Engine> makeWalks(const Context& context);

struct Violation;
/// Takes out the detours of a violation without a loop, and the steps that its ending does not depend on. The simulator
/// must have the trace's design.
Trace shorten(const Trace& trace, const Violation& violation, model::Simulator& simulator);
/// The same for any violation of a formula. A formula can see what is taken out, so each cut is replayed.
Trace shortenFormula(const Task& task, Trace trace, const Violation& violation, model::Simulator& simulator);

} // namespace partialmodel::engine
