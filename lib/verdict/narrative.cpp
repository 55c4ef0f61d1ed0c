#include "verdict/narrative.hpp"

#include "engine/replay.hpp"
#include "model/designs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::verdict {
namespace {

using namespace model;
using Ending = engine::Violation::Ending;

constexpr std::size_t stepsWithParticipants = 1000;
constexpr std::size_t mostWaits = 20;

class Narrator {
public:
    Narrator(const PartialModel& model, const engine::Task& task, const engine::Trace& trace,
             const engine::Violation& violation, Simulator& simulator)
        : model_(model), network_(task.network()), task_(task), trace_(trace), violation_(violation),
          simulator_(simulator), lastChange_(network_.processes.size()) {}

    Counterexample tell() {
        Counterexample story{named(model_, trace_.design)};
        listSteps(story);
        describeProblem(story);
        for (ProcessId id = 0; id < network_.processes.size(); ++id) {
            if (violation_.frozen[id] && network_.processes[id].role != Role::Property) {
                story.stuck.push_back(describeStuck(id));
            }
        }
        return story;
    }

private:
    void listSteps(Counterexample& story) {
        simulator_.restart();
        story.trace.reserve(trace_.loopStart.value_or(trace_.run.size()));
        for (std::size_t index = 0; index < trace_.run.size(); ++index) {
            const Run::Step step = trace_.run[index];
            if (trace_.loopStart == index) {
                story.loop.emplace();
            }
            const Action& action = network_.actions[step.action];
            (story.loop ? *story.loop : story.trace).push_back(action.nameInRuns());
            if (action.visibility == Visibility::Internal) {
                story.hidden.push_back(index);
            }
            if (index < stepsWithParticipants) {
                std::vector<std::string>& names = story.participants.emplace_back();
                for (const ProcessId id : simulator_.participants(step.action)) {
                    if (id < model_.network.processes.size()) {
                        names.push_back(network_.processes[id].name);
                    }
                }
            }
            for (const Move& move : step.moves) {
                if (move.to == errorState) {
                    failure_.emplace(move.process, &failingTransition(step.action, move));
                }
                simulator_.perform(move);
                lastChange_[move.process] = step.action;
            }
        }
    }

    const Transition& failingTransition(ActionId action, const Move& move) const {
        const auto choices = network_.processes[move.process].leaving(simulator_.state()[move.process], action);
        return *std::ranges::find_if(
            choices, [&](const Transition& t) { return t.to == errorState && t.effect == move.effect; });
    }

    void describeProblem(Counterexample& story) const {
        std::string ending;
        story.position = model_.sources.position(task_.property().where);
        if (violation_.ending == Ending::Error) {
            const Process& process = network_.processes[failure_->first];
            const std::string action = network_.actions[failure_->second->action].nameInRuns();
            story.ending = Counterexample::Ending::Error;
            ending = process.role == Role::Property
                         ? fmt::format("the property {} does not allow {} here", process.name, action)
                         : fmt::format("{} takes {} to ERROR", action, process.name);
            const Location where = failure_->second->where;
            story.position = model_.sources.position(where.file == Location::noFile ? process.where : where);
        } else if (violation_.ending == Ending::Stop) {
            ending = simulator_.finished() ? "the system has finished" : "nothing can move: a deadlock";
            story.ending = simulator_.finished() ? Counterexample::Ending::Open : Counterexample::Ending::Deadlock;
        } else if (violation_.ending == Ending::Frozen && task_.violation() != nullptr) {
            ending = "none of the formula's actions can happen again";
        }
        std::string consequence;
        if (const Progress::Goal* goal = violation_.goal) {
            consequence = fmt::format(goal->unlessFinished ? fmt::runtime("{} can never call again or finish")
                                                           : fmt::runtime("{} can never happen again"),
                                      goal->name) +
                          describeActions(*goal);
        } else if (task_.violation() != nullptr) {
            consequence = violation_.ending == Ending::BadPrefix ? "the formula is now false, whatever follows"
                                                                 : "the formula is false on this run";
        }
        story.problem = ending + (ending.empty() || consequence.empty() ? "" : ", so ") + consequence;
    }

    /// A goal that is not named after a thread or its one action is a set with a name of its own.
    std::string describeActions(const Progress::Goal& goal) const {
        constexpr std::size_t mostShown = 5;
        if (goal.unlessFinished || (goal.actions.size() == 1 && network_.actions[goal.actions[0]].name == goal.name)) {
            return "";
        }
        std::vector<std::string> names;
        for (std::size_t index = 0; index < std::min(goal.actions.size(), mostShown + 1); ++index) {
            names.push_back(index < mostShown ? network_.actions[goal.actions[index]].name : "...");
        }
        return names.empty() ? " (the system has none of its actions)"
                             : fmt::format(" (it needs one of {{{}}})", fmt::join(names, ", "));
    }

    StuckProcess describeStuck(ProcessId id) const {
        const Process& process = network_.processes[id];
        const LocalState& state = process.states[simulator_.state()[id]];
        StuckProcess stuck{process.name, state.name, {}, process.role == Role::Protocol, simulator_.atEnd(id)};
        Location where = state.where.file == Location::noFile ? process.where : state.where;
        std::optional<ActionId> previous;
        for (const Transition& t : process.leaving(simulator_.state()[id])) {
            if (!simulator_.allows(id, t) || previous == t.action || stuck.waitsFor.size() == mostWaits) {
                continue;
            }
            where = previous || t.where.file == Location::noFile ? where : t.where;
            previous = t.action;
            const ProcessId refuser = *std::ranges::find_if(simulator_.participants(t.action), [&](ProcessId other) {
                return violation_.frozen[other] && !simulator_.offers(other, t.action);
            });
            const std::optional<ActionId> since = lastChange_[refuser];
            stuck.waitsFor.push_back({network_.actions[t.action].name, network_.processes[refuser].name,
                                      since ? network_.actions[*since].name : ""});
        }
        stuck.position = model_.sources.position(where);
        for (const ActionId action : process.alphabet) {
            for (const ProcessId other : simulator_.participants(action)) {
                if (process.role == Role::Thread && lastChange_[other] == action && isTakenLock(other)) {
                    stuck.holds.push_back(network_.processes[other].name);
                }
            }
        }
        return stuck;
    }

    bool isTakenLock(ProcessId id) const {
        const Process& process = network_.processes[id];
        return process.role == Role::Protocol && process.states.size() == 2 &&
               simulator_.state()[id] != violation_.start[id];
    }

    const PartialModel& model_;
    const Network& network_;
    const engine::Task& task_;
    const engine::Trace& trace_;
    const engine::Violation& violation_;
    Simulator& simulator_;
    std::vector<std::optional<ActionId>> lastChange_;
    std::optional<std::pair<ProcessId, const Transition*>> failure_;
};

} // namespace

Counterexample narrate(const PartialModel& model, const engine::Task& task, const engine::Trace& trace,
                       logic::DesignSpace& space) {
    if (const auto* consistency = task.property().as<Consistency>()) {
        const logic::Evaluation truth(model.network.formulas, trace.design);
        const auto& broken =
            *std::ranges::find_if_not(consistency->conditions, std::cref(truth), &Consistency::Condition::holds);
        return {.design = named(model, trace.design),
                .problem = broken.complaint,
                .position = model.sources.position(broken.where)};
    }
    if (model.network.program) {
        return narrateProgram(model, task, trace, space);
    }
    Simulator simulator(task.network(), space);
    const std::optional<engine::Violation> violation = engine::replay(task, trace, simulator);
    if (!violation) {
        throw std::logic_error("a counterexample does not replay on the model as it was written");
    }
    return Narrator(model, task, trace, *violation, simulator).tell();
}

} // namespace partialmodel::verdict
