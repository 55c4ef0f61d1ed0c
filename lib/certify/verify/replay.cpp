#include "certify/verify/replay.hpp"

#include "certify/verify/future.hpp"
#include "certify/verify/induction.hpp"
#include "certify/verify/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::proof {
namespace {

using namespace model;

/// Walks through a trace in its own design, and collects what any other design needs to do the same.
class Replay {
public:
    Replay(const Subject& subject, const Trace& trace, std::optional<Fairness> fairness, logic::Formulas& formulas,
           const Budget& budget)
        : subject_(subject), network_(subject.network), trace_(trace), fairness_(fairness), formulas_(formulas),
          budget_(budget), design_(subject.design(trace.design)), truth_(network_.formulas, design_) {
        for (const Process& process : network_.processes) {
            const Start& start = *std::ranges::find_if(process.starts, std::cref(truth_), &Start::guard);
            state_.push_back(start.state);
            needs_.push_back(start.guard);
        }
        std::optional<std::vector<StateId>> atLoopStart;
        for (const Trace::Step& step : trace.steps) {
            if (trace.loopStart == actions_.size()) {
                atLoopStart = state_;
            }
            if (atLoopStart && (fairness == Fairness::Weak || fairness == Fairness::Strong)) {
                noteChances(subject.actions.find(step.action));
            }
            take(step);
        }
        if (trace.loopStart && atLoopStart != state_) {
            throw Refusal("the loop of a trace does not return to where it began");
        }
    }

    Formula violates(const Property& property) {
        Formula ending = logic::always;
        const bool isDeadlock = property.as<DeadlockFreedom>() != nullptr;
        const bool isSafety = property.as<Safety>() != nullptr;
        if (isDeadlock || isSafety) {
            ending = isSafety ? Formula::constant(inError_) : deadlocked();
        } else if (const auto* consistency = property.as<Consistency>()) {
            ending = inconsistent(*consistency, formulas_);
        } else if (const auto* temporal = property.as<Temporal>()) {
            ending = satisfies(Monitor(*temporal));
        } else if (fairness_) {
            ending = misses(*property.as<Progress>());
        }
        const Formula possible = formulas_.all(needs_);
        const logic::Evaluation truth(formulas_, design_);
        if (!truth(possible) || !truth(ending)) {
            throw Refusal(truth(possible) ? "a trace does not violate the property"
                                          : "a trace takes a step that an urgent action pre-empts");
        }
        const Formula exact = formulas_.both(possible, ending);
        if (exact == logic::always || !(isDeadlock || isSafety) || network_.hasPriority()) {
            return exact;
        }
        return formulas_.either(exact, withOtherPrivateSteps(subject_, {actions_, state_, truth_}, formulas_, budget_));
    }

private:
    void take(const Trace::Step& step) {
        const ActionId action = actions_.emplace_back(subject_.actions.find(step.action));
        const auto require = [&](bool possible) {
            if (!possible) {
                throw Refusal(fmt::format("step {} of a trace, {}, is not possible", actions_.size(), step.action));
            }
        };
        require(!inError_);
        for (std::size_t index = 0; !network_.actions[action].urgent && index < subject_.urgent.size(); ++index) {
            if (const Formula preempts = allOffer(subject_.urgent[index]); preempts != logic::never) {
                needs_.push_back(!preempts);
            }
        }
        std::map<ProcessId, StateId> targets;
        for (const ProcessId id : subject_.participants[action]) {
            targets[id] = state_[id];
        }
        for (const auto& [name, to] : step.moves) {
            const ProcessId id = subject_.processes.find(name);
            require(targets.contains(id));
            targets[id] = static_cast<StateId>(to);
        }
        for (const auto& [id, to] : targets) {
            budget_.tick(16);
            const std::span<const Transition> choices = network_.processes[id].leaving(state_[id], action);
            const auto taken = std::ranges::find(choices, to, &Transition::to);
            require(taken != choices.end() && truth_(taken->guard));
            needs_.push_back(taken->guard);
            state_[id] = to;
            inError_ = inError_ || to == errorState;
        }
    }

    Formula allOffer(ActionId action) {
        std::vector<Formula> each;
        for (const ProcessId id : subject_.participants[action]) {
            budget_.tick(8);
            each.push_back(offers(network_.processes[id], state_[id], action, formulas_));
        }
        return formulas_.all(each);
    }

    void noteChances(ActionId taken) {
        movers_.insert(subject_.participants[taken].begin(), subject_.participants[taken].end());
        std::vector<Formula> urgent;
        std::ranges::transform(subject_.urgent, std::back_inserter(urgent),
                               [&](ActionId action) { return allOffer(action); });
        const Formula isCalm = !formulas_.any(urgent);
        for (ProcessId id = 0; id < state_.size() && !inError_; ++id) {
            std::vector<Formula> enabled;
            for (const Transition& t : network_.processes[id].leaving(state_[id])) {
                const Formula offered = allOffer(t.action);
                enabled.push_back(network_.actions[t.action].urgent ? offered : formulas_.both(offered, isCalm));
            }
            chances_[id].push_back(formulas_.any(enabled));
        }
    }

    Formula isFairToThreads() {
        std::vector<Formula> starved;
        for (const auto& [id, chances] : chances_) {
            if (network_.processes[id].role == Role::Thread && !movers_.contains(id)) {
                starved.push_back(fairness_ == Fairness::Weak ? formulas_.all(chances) : formulas_.any(chances));
            }
        }
        return !formulas_.any(starved);
    }

    Formula misses(const Progress& progress) {
        const TraceEnd end{subject_, truth_, state_};
        std::vector<bool> mayHappen(network_.actions.size());
        std::vector<bool> mayFinish(state_.size());
        Formula future = logic::always;
        if (trace_.loopStart) {
            const TerminalSet set(end, {}, {}, formulas_, budget_);
            future = set.holdsIn;
            for (const auto& [action, fluents] : set.positions) {
                mayHappen[action] = true;
            }
        } else if (!inError_) {
            const FrozenPart frozen(end, formulas_, budget_);
            future = frozen.holdsIn;
            (mayHappen = frozen.isRefused).flip();
            (mayFinish = frozen.isFrozen).flip();
        }
        const auto any = [&](const std::vector<ActionId>& actions) {
            return std::ranges::any_of(actions, [&](ActionId action) { return mayHappen[action]; });
        };
        std::vector<Formula> missed;
        for (const Progress::Goal& goal : progress.goals) {
            if (any(goal.actions) || (goal.onlyIf && !(trace_.loopStart && any(*goal.onlyIf)))) {
                continue;
            }
            if (inError_ || !goal.unlessFinished) {
                missed.push_back(logic::always);
            } else if (const ProcessId id = *goal.unlessFinished; !mayFinish[id]) {
                missed.push_back(!network_.processes[id].states[state_[id]].finished);
            }
        }
        const Formula missesOne = formulas_.any(missed);
        return formulas_.both(future, missesOne);
    }

    /// That frozen processes refuse all that the formula sees, which to the formula is a stop.
    Formula isFrozenFor(const Monitor& monitor) {
        if (inError_ || monitor.isSafety()) {
            return logic::never;
        }
        const FrozenPart frozen({subject_, truth_, state_}, formulas_, budget_);
        const auto areRefused = [&](const std::vector<ActionId>& actions) {
            return std::ranges::all_of(actions, [&](ActionId action) { return frozen.isRefused[action]; });
        };
        const bool seesNothing = std::ranges::all_of(monitor.nodes, areRefused, &Monitor::Node::actions) &&
                                 std::ranges::all_of(monitor.fluents, areRefused, &Fluent::initiating) &&
                                 std::ranges::all_of(monitor.fluents, areRefused, &Fluent::terminating);
        return seesNothing ? frozen.holdsIn : logic::never;
    }

    Formula stopped() {
        std::vector<Formula> moves;
        for (ActionId action = 0; !inError_ && action < network_.actions.size(); ++action) {
            moves.push_back(allOffer(action));
        }
        return !formulas_.any(moves);
    }

    Formula deadlocked() {
        if (inError_) {
            return logic::never;
        }
        std::vector<Formula> ends{Formula::constant(network_.canFinish)};
        for (ProcessId id = 0; id < state_.size(); ++id) {
            if (network_.processes[id].mustFinish) {
                ends.push_back(network_.processes[id].states[state_[id]].finished);
            }
        }
        const Formula finished = formulas_.all(ends);
        return formulas_.both(stopped(), !finished);
    }

    Monitor::Happens happensAt(std::size_t step) const {
        return [action = actions_[step]](const std::vector<ActionId>& actions) {
            return Formula::constant(std::ranges::binary_search(actions, action));
        };
    }

    /// Reads the trace backwards, from what is true just after its end.
    Formula satisfies(const Monitor& monitor) {
        std::vector<Monitor::Values> fluents{monitor.initialFluents()};
        for (std::size_t step = 0; step < actions_.size(); ++step) {
            budget_.tick(8 + 8 * monitor.fluents.size());
            fluents.push_back(monitor.fluentsAfter(formulas_, happensAt(step), fluents.back()));
        }
        Monitor::Values later = monitor.truthWhenIdle(formulas_, fluents.back());
        const auto readBackTo = [&](std::size_t first) {
            for (std::size_t step = actions_.size(); step-- > first;) {
                budget_.tick(8 * monitor.nodes.size());
                later = monitor.truth(formulas_, happensAt(step), fluents[step + 1], &later);
            }
        };
        std::vector<Formula> conditions;
        if (trace_.loopStart && fairness_ == Fairness::Choice && !monitor.isSafety()) {
            // The trace has some probability, and what follows it is almost sure.
            const logic::Evaluation truth(formulas_, design_);
            std::vector<bool> values;
            for (const Formula fluent : fluents.back()) {
                values.push_back(truth(fluent));
                conditions.push_back(truth(fluent) ? fluent : !fluent);
            }
            const TerminalSet set({subject_, truth_, state_}, monitor.fluents, values, formulas_, budget_);
            conditions.push_back(set.holdsIn);
            later = almostSureIn(set, monitor, formulas_, budget_);
        } else if (trace_.loopStart) {
            if (!monitor.isSafety() && !chances_.empty()) {
                conditions.push_back(isFairToThreads());
            }
            // Each round of the loop settles one more node at its start, from the inside out.
            for (const std::uint32_t node : monitor.owable) {
                later[node] = Formula::constant(monitor.nodes[node].op == Monitor::Op::Release);
                readBackTo(*trace_.loopStart);
            }
            for (std::size_t id = 0; id < monitor.fluents.size(); ++id) {
                conditions.push_back(formulas_.same(fluents[*trace_.loopStart][id], fluents.back()[id]));
            }
        } else {
            // Unless the run has stopped, nothing is known of its future.
            const Formula hasStopped = stopped();
            const Formula idles = formulas_.either(hasStopped, isFrozenFor(monitor));
            std::ranges::transform(later, later.begin(), [&](Formula value) { return formulas_.both(idles, value); });
        }
        readBackTo(0);
        conditions.push_back(later[monitor.root]);
        return formulas_.all(conditions);
    }

    const Subject& subject_;
    const Network& network_;
    const Trace& trace_;
    std::optional<Fairness> fairness_;
    /// For each process, whether it can move in each state of the loop, and whether it does.
    std::map<ProcessId, std::vector<Formula>> chances_;
    std::set<ProcessId> movers_;
    logic::Formulas& formulas_;
    const Budget& budget_;
    logic::Valuation design_;
    logic::Evaluation truth_;
    std::vector<StateId> state_;
    bool inError_ = false;
    std::vector<ActionId> actions_;
    std::vector<Formula> needs_;
};

} // namespace

Formula offers(const Process& process, StateId state, ActionId action, logic::Formulas& formulas) {
    std::vector<Formula> guards;
    std::ranges::transform(process.leaving(state, action), std::back_inserter(guards), &Transition::guard);
    return formulas.any(guards);
}

Formula replay(const Subject& subject, const Property& property, const Trace& trace, std::optional<Fairness> fairness,
               logic::Formulas& formulas, const Budget& budget) {
    return Replay(subject, trace, fairness, formulas, budget).violates(property);
}

} // namespace partialmodel::proof
