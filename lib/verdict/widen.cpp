#include "verdict/widen.hpp"
#include "engine/program/engines.hpp"
#include "logic/reachability.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace partialmodel::verdict {
namespace {

using namespace model;
using engine::Task;
using engine::Trace;
using engine::Violation;
using logic::allDesigns;
using logic::noDesigns;
using Ending = Violation::Ending;

/// For each state that a process can be in by now, the designs in which it can.
using Frontier = std::map<StateId, DesignSet>;

class Widening {
public:
    /// Unless `flexible`, every process must take exactly its steps of the trace.
    Widening(const engine::Context& context, const Trace& trace, const Violation& violation, Simulator& simulator,
             bool flexible)
        : network_(context.task.network()), trace_(trace), violation_(violation), space_(context.space),
          formula_(context.task.violation()), task_(context.task), simulator_(simulator), flexible_(flexible),
          state_(simulator.state()),
          mayRepeat_(!task_.options().bound && (formula_ == nullptr || !formula_->countsSteps())),
          isClosed_(state_.size()) {
        const Tuning::Generalising& tuning = context.tuning().generalising;
        work_ = tuning.wideningWork +
                tuning.wideningWorkPerStep * static_cast<std::int64_t>(trace.run.size() + state_.size());
        simulator.restart();
        for (ProcessId id = 0; id < state_.size(); ++id) {
            Frontier& frontier = frontiers_.emplace_back();
            for (const Start& start : network_.processes[id].starts) {
                add(frontier, start.state, space_.of(start.guard));
            }
            if (!flexible || (formula_ != nullptr && id >= formula_->firstObserver)) {
                pin(id);
            }
        }
    }

    /// Null if that took too long.
    std::optional<DesignSet> run() {
        conditions_.push_back(violation_.formulaFailsIn);
        for (std::size_t step = 0; step < trace_.run.size(); ++step) {
            if (trace_.loopStart == step) {
                pinAll();
            }
            if (task_.isFairToThreads() && trace_.loopStart && step >= *trace_.loopStart) {
                forbidNewOffers();
            }
            follow(step);
            if (flexible_ && work_ < 0) {
                return std::nullopt;
            }
        }
        if (violation_.ending == Ending::Loop) {
            pinAll();
        } else if (violation_.ending == Ending::Stop || violation_.ending == Ending::Frozen) {
            keepFrozen();
        }
        for (const Frontier& frontier : frontiers_) {
            conditions_.push_back(anywhere(frontier));
        }
        return space_.all(std::move(conditions_));
    }

private:
    void add(Frontier& frontier, StateId state, DesignSet designs) {
        if (designs != noDesigns) {
            frontier[state] = space_.either(frontier[state], designs);
        }
    }

    DesignSet anywhere(const Frontier& frontier) {
        DesignSet designs = noDesigns;
        for (const auto& [state, there] : frontier) {
            designs = space_.either(designs, there);
        }
        return designs;
    }

    void pin(ProcessId id) {
        std::erase_if(frontiers_[id], [&](const auto& entry) { return entry.first != state_[id]; });
    }

    void pinAll() {
        for (ProcessId id = 0; id < state_.size(); ++id) {
            pin(id);
        }
    }

    bool isSeen(ActionId action) const { return formula_ != nullptr && formula_->sees[action]; }
    bool isPrivate(ActionId action) const {
        return flexible_ && simulator_.participants(action).size() == 1 && !isSeen(action);
    }

    /// In the trace's own state. All designs that take the same steps give the variables the same values.
    DesignSet offers(ProcessId id, ActionId action) {
        DesignSet designs = noDesigns;
        for (const Transition& t : network_.processes[id].leaving(state_[id], action)) {
            designs = simulator_.conditionHolds(id, t) ? space_.either(designs, space_.of(t.guard)) : designs;
        }
        return designs;
    }

    /// Adds to `to` what one private step from `from` reaches or, with `again`, any positive number of them.
    void takePrivateSteps(ProcessId id, const Frontier& from, Frontier& to, bool again) {
        logic::Reachability flow(space_, to);
        const auto step = [&](StateId state, DesignSet designs) {
            for (const Transition& t : network_.processes[id].leaving(state)) {
                if (t.to != errorState && isPrivate(t.action) && --work_ >= 0) {
                    flow.reach(t.to, space_.both(designs, space_.of(t.guard)));
                }
            }
        };
        for (const auto& [state, designs] : from) {
            step(state, designs);
        }
        if (again) {
            flow.run(step);
        }
    }

    /// Without a formula or a bound, private steps can go anywhere.
    void close(ProcessId id) {
        if (flexible_ && formula_ == nullptr && mayRepeat_ && !isClosed_[id]) {
            takePrivateSteps(id, Frontier(frontiers_[id]), frontiers_[id], true);
            isClosed_[id] = true;
        }
    }

    void follow(std::size_t index) {
        const Run::Step step = trace_.run[index];
        if (hasPriority_ && !network_.actions[step.action].urgent) {
            forbidPreemption();
        }
        for (const Move& move : step.moves) {
            simulator_.perform(move);
        }
        const std::span<const ProcessId> parties = simulator_.participants(step.action);
        if (isPrivate(step.action) && state_[parties[0]] != errorState) {
            replacePrivateStep(parties[0], index);
            return;
        }
        for (const ProcessId id : parties) {
            space_.budget().tick(16);
            close(id);
            const auto move = hasVariables_ ? std::ranges::find(step.moves, id, &Move::process) : step.moves.end();
            const EffectId effect = move == step.moves.end() ? noEffect : move->effect;
            Frontier next;
            for (const auto& [state, designs] : frontiers_[id]) {
                --work_;
                for (const Transition& t : network_.processes[id].leaving(state, step.action)) {
                    const bool sameKind = (t.to == errorState) == (state_[id] == errorState);
                    if (flexible_ ? sameKind : t.to == state_[id] && t.effect == effect) {
                        add(next, t.to, space_.both(designs, space_.of(t.guard)));
                    }
                }
            }
            work_ += 8;
            frontiers_[id] = std::move(next);
            isClosed_[id] = false;
        }
    }

    /// A formula can tell no steps from some, between those that it sees, and under `X` it can count them.
    void replacePrivateStep(ProcessId id, std::size_t index) {
        if (formula_ == nullptr && mayRepeat_) {
            close(id);
            return;
        }
        const bool startsStretch = index == 0 || trace_.loopStart == index || isSeen(trace_.run[index - 1].action);
        const bool mayVanish = formula_ == nullptr || (!formula_->countsSteps() && !startsStretch);
        Frontier next = mayVanish ? frontiers_[id] : Frontier();
        takePrivateSteps(id, frontiers_[id], next, mayRepeat_);
        frontiers_[id] = std::move(next);
    }

    void forbidPreemption() {
        for (ActionId action = 0; action < network_.actions.size(); ++action) {
            space_.budget().tick();
            DesignSet enabled = network_.actions[action].urgent ? allDesigns : noDesigns;
            for (const ProcessId id : simulator_.participants(action)) {
                enabled = enabled == noDesigns ? enabled : space_.both(enabled, offers(id, action));
            }
            if (enabled != noDesigns) {
                conditions_.push_back(space_.complement(enabled));
            }
        }
    }

    /// A thread that can move in more states could be owed a step that the loop does not give it.
    void forbidNewOffers() {
        for (ProcessId id = 0; id < state_.size(); ++id) {
            space_.budget().tick(4);
            if (withoutNewOffers_.emplace(id, state_[id]).second) {
                for (const Transition& t : network_.processes[id].leaving(state_[id])) {
                    if (!simulator_.holds(t.guard)) {
                        conditions_.push_back(space_.of(!t.guard));
                    }
                }
            }
        }
    }

    /// Each action of a frozen process is given to one frozen process, which must end in a state that refuses it.
    void keepFrozen() {
        std::vector<std::vector<ActionId>> refused(state_.size());
        for (ActionId action = 0; action < network_.actions.size(); ++action) {
            std::optional<ProcessId> refuser;
            for (const ProcessId id : simulator_.participants(action)) {
                const bool inEveryDesign = network_.processes[id].leaving(state_[id], action).empty();
                if (violation_.frozen[id] && !simulator_.offers(id, action) && (!refuser || inEveryDesign)) {
                    refuser = id;
                }
            }
            if (refuser) {
                refused[*refuser].push_back(action);
            }
        }
        const std::optional<ProcessId> unfinished = processThatMustNotFinish();
        for (ProcessId id = 0; id < state_.size(); ++id) {
            close(id);
            const Process& process = network_.processes[id];
            for (auto& [state, designs] : frontiers_[id]) {
                for (const Transition& t : process.leaving(state)) {
                    if (std::ranges::binary_search(refused[id], t.action) && simulator_.conditionHolds(id, t)) {
                        designs = space_.minus(designs, space_.of(t.guard));
                    }
                }
                designs = id == unfinished ? space_.minus(designs, space_.of(process.states[state].finished)) : designs;
            }
        }
    }

    std::optional<ProcessId> processThatMustNotFinish() const {
        if (violation_.goal != nullptr) {
            return violation_.goal->unlessFinished;
        }
        for (ProcessId id = 0; task_.isDeadlock() && network_.canFinish && id < state_.size(); ++id) {
            if (network_.processes[id].mustFinish && !simulator_.atEnd(id)) {
                return id;
            }
        }
        return std::nullopt;
    }

    const Network& network_;
    const Trace& trace_;
    const Violation& violation_;
    logic::DesignSpace& space_;
    const ltl::Violation* formula_;
    const Task& task_;
    Simulator& simulator_;
    bool flexible_;
    bool hasPriority_ = network_.hasPriority();
    bool hasVariables_ = network_.hasVariables();
    /// The trace's own state.
    const GlobalState& state_;
    /// Whether one private step may become several.
    bool mayRepeat_;
    std::vector<Frontier> frontiers_;
    std::vector<bool> isClosed_;
    std::set<std::pair<ProcessId, StateId>> withoutNewOffers_;
    std::vector<DesignSet> conditions_;
    std::int64_t work_ = 0;
};

/// A loop does not show that its component stays terminal in another design.
bool staysInItsDesign(const Task& task, const Violation& violation) {
    return violation.ending == Ending::Loop &&
           (task.fairness() == Fairness::Choice || (task.isFairToThreads() && task.network().hasPriority()));
}

} // namespace

DesignSet designsWithRun(const engine::Context& context, const Trace& trace) {
    if (context.task.network().program) {
        return engine::replayProgram(context.task, trace, context.space,
                                     context.space.either(context.universe, context.space.only(trace.design)))
            .value()
            .designs;
    }
    Simulator simulator(context.task.network(), context.space);
    const Violation violation = engine::replay(context.task, trace, simulator).value();
    return staysInItsDesign(context.task, violation)
               ? context.space.only(trace.design)
               : Widening(context, trace, violation, simulator, false).run().value();
}

DesignSet widen(const engine::Context& context, const Trace& trace, const Violation& violation, Simulator& simulator) {
    const Task& task = context.task;
    logic::DesignSpace& space = context.space;
    if (task.network().program) {
        return designsWithRun(context, trace);
    }
    if (staysInItsDesign(task, violation)) {
        return space.only(trace.design);
    }
    // Under priority, whether a step is allowed depends on the states of all the processes. With variables, it
    // depends on the steps before.
    // A loop stays fair to the threads only if it passes through the same states.
    const bool isFairLoop = violation.ending == Ending::Loop && task.isFairToThreads();
    if (!task.network().hasPriority() && !task.network().hasVariables() && !isFairLoop) {
        if (const std::optional<DesignSet> designs = Widening(context, trace, violation, simulator, true).run()) {
            return space.either(*designs, space.only(trace.design));
        }
    }
    return Widening(context, trace, violation, simulator, false).run().value();
}

} // namespace partialmodel::verdict
