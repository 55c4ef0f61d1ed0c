#include "certify/verify/replay.hpp"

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
    Replay(const Subject& subject, const Trace& trace, logic::Formulas& formulas, const Budget& budget)
        : subject_(subject), network_(subject.network), trace_(trace), formulas_(formulas), budget_(budget),
          design_(subject.design(trace.design)), truth_(network_.formulas, design_) {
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
        if (trace_.loopStart) {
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
            const Formula idles = stopped();
            std::ranges::transform(later, later.begin(), [&](Formula value) { return formulas_.both(idles, value); });
        }
        readBackTo(0);
        conditions.push_back(later[monitor.root]);
        return formulas_.all(conditions);
    }

    const Subject& subject_;
    const Network& network_;
    const Trace& trace_;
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

Formula replay(const Subject& subject, const Property& property, const Trace& trace, logic::Formulas& formulas,
               const Budget& budget) {
    return Replay(subject, trace, formulas, budget).violates(property);
}

} // namespace partialmodel::proof
