#include "engine/replay.hpp"

#include "engine/program/engines.hpp"
#include "ltl/word.hpp"
#include "model/enabled_actions.hpp"
#include <utility>

namespace partialmodel::engine {
namespace {

using namespace model;
using Ending = Violation::Ending;

/// The largest set of processes whose every action is refused by one of them.
std::vector<bool> frozenProcesses(const Network& network, const Simulator& simulator,
                                  std::vector<std::size_t>& refusals) {
    std::vector<bool> frozen(network.processes.size(), true);
    std::vector<ActionId> possible;
    refusals.assign(network.actions.size(), 0);
    for (ActionId action = 0; action < refusals.size(); ++action) {
        refusals[action] = std::ranges::count_if(simulator.participants(action),
                                                 [&](ProcessId id) { return !simulator.offers(id, action); });
        if (refusals[action] == 0) {
            possible.push_back(action);
        }
    }
    while (!possible.empty()) {
        const ActionId next = possible.back();
        possible.pop_back();
        for (const ProcessId id : simulator.participants(next)) {
            if (frozen[id]) {
                frozen[id] = false;
                for (const ActionId action : network.processes[id].alphabet) {
                    if (!simulator.offers(id, action) && --refusals[action] == 0) {
                        possible.push_back(action);
                    }
                }
            }
        }
    }
    return frozen;
}

const Progress::Goal* missedGoal(const Task& task, const Trace& trace, const Simulator& simulator, Violation& found) {
    // The actions that can still happen: those of the loop, or else those that no frozen process refuses.
    std::vector<bool> happens(task.network().actions.size());
    if (trace.loopStart) {
        for (std::size_t step = *trace.loopStart; step < trace.run.size(); ++step) {
            happens[trace.run[step].action] = true;
        }
    } else if (found.ending == Ending::BadPrefix) {
        std::vector<std::size_t> refusals;
        found.ending = Ending::Frozen;
        found.frozen = frozenProcesses(task.network(), simulator, refusals);
        std::transform(refusals.begin(), refusals.end(), happens.begin(), [](std::size_t count) { return count == 0; });
    }
    const auto any = [&](const std::vector<ActionId>& actions) {
        return std::ranges::any_of(actions, [&](ActionId action) { return happens[action]; });
    };
    for (const Progress::Goal& goal : task.progress()->goals) {
        const bool applies = !goal.onlyIf || (trace.loopStart && any(*goal.onlyIf));
        const bool mayFinish =
            goal.unlessFinished && (simulator.atEnd(*goal.unlessFinished) ||
                                    (found.ending == Ending::Frozen && !found.frozen[*goal.unlessFinished]));
        if (applies && !mayFinish && !any(goal.actions)) {
            return &goal;
        }
    }
    return nullptr;
}

/// Runs through a loop that is known to be allowed.
bool treatsThreadsFairly(const Task& task, const Trace& trace, Simulator& simulator) {
    const std::vector<Process>& processes = task.network().processes;
    std::vector<std::size_t> chances(processes.size());
    std::vector<std::size_t> lastChance(processes.size(), trace.run.size());
    std::vector<bool> moves(processes.size());
    EnabledActions enabled(simulator);
    enabled.restart();
    for (std::size_t step = 0; step < trace.run.size(); ++step) {
        if (step >= *trace.loopStart) {
            simulator.space().budget().tick(enabled.all().size());
            for (const ActionId action : enabled.all()) {
                for (const ProcessId id : simulator.participants(action)) {
                    chances[id] += std::exchange(lastChance[id], step) != step ? 1 : 0;
                    moves[id] = moves[id] || action == trace.run[step].action;
                }
            }
        }
        for (const Move& move : trace.run[step].moves) {
            enabled.perform(move);
        }
    }
    const std::size_t tooMany = task.fairness() == Fairness::Weak ? trace.run.size() - *trace.loopStart : 1;
    for (ProcessId id = 0; id < processes.size(); ++id) {
        if (processes[id].role == Role::Thread && !moves[id] && chances[id] >= tooMany) {
            return false;
        }
    }
    return true;
}

/// Whether frozen processes refuse all that a formula sees. To the formula, that is a stop.
bool isFrozenForFormula(const Task& task, const Simulator& simulator, Violation& found) {
    if (task.fairness() == Fairness::None || task.options().bound) {
        return false;
    }
    std::vector<std::size_t> refusals;
    std::vector<bool> frozen = frozenProcesses(task.network(), simulator, refusals);
    for (ActionId action = 0; action < refusals.size(); ++action) {
        if (task.violation()->sees[action] && refusals[action] == 0) {
            return false;
        }
    }
    found.ending = Ending::Frozen;
    found.frozen = std::move(frozen);
    return true;
}

} // namespace

std::optional<Violation> replay(const Task& task, const Trace& trace, logic::DesignSpace& space) {
    Simulator simulator(task.network(), space);
    return replay(task, trace, simulator);
}

std::optional<Violation> replay(const Task& task, const Trace& trace, Simulator& simulator) {
    logic::DesignSpace& space = simulator.space();
    if (task.network().program) {
        const std::optional<ProgramViolation> found = replayProgram(task, trace, space, space.only(trace.design));
        return found ? std::optional(found->violation) : std::nullopt;
    }
    simulator.start(trace.design);
    Violation found{.start = simulator.state()};
    std::vector<ltl::Letter> word;
    const auto readLetter = [&](std::optional<ActionId> action) {
        if (task.violation() != nullptr) {
            const auto stateOf = [&](ProcessId id) { return simulator.state()[id]; };
            ltl::readLetter(*task.violation(), action, stateOf, word.emplace_back());
        }
    };
    std::vector<Word> atLoopStart;
    for (std::size_t step = 0; step < trace.run.size(); ++step) {
        space.budget().tick(16);
        if (trace.loopStart == step) {
            atLoopStart = simulator.packed();
        }
        if (!simulator.take(trace.run[step])) {
            return std::nullopt;
        }
        readLetter(trace.run[step].action);
    }
    found.last = simulator.state();
    if (trace.loopStart && (atLoopStart != simulator.packed() || simulator.inError() ||
                            (task.isFairToThreads() && !treatsThreadsFairly(task, trace, simulator)))) {
        return std::nullopt;
    }
    found.ending = trace.loopStart       ? Ending::Loop
                   : simulator.inError() ? Ending::Error
                   : simulator.stopped() ? Ending::Stop
                                         : Ending::BadPrefix;
    found.frozen.assign(found.last.size(), found.ending == Ending::Stop);

    bool violates = task.isSafety() ? simulator.inError() : found.ending == Ending::Stop && !simulator.finished();
    if (task.progress() != nullptr) {
        found.goal = missedGoal(task, trace, simulator, found);
        // A bound counts the steps to the terminal set, which the other processes may not have reached yet.
        violates = found.goal != nullptr && !(found.ending == Ending::Frozen && task.options().bound);
    } else if (task.violation() != nullptr) {
        found.formulaFailsIn = ltl::violatingDesigns(*task.violation(), word, trace.loopStart, space);
        violates = space.contains(found.formulaFailsIn, trace.design);
        if (violates && found.ending == Ending::Stop) {
            found.ending = Ending::BadPrefix;
            found.frozen.assign(found.last.size(), false);
        } else if (!violates && found.ending != Ending::Loop &&
                   (found.ending != Ending::BadPrefix || isFrozenForFormula(task, simulator, found))) {
            readLetter(std::nullopt);
            found.formulaFailsIn = ltl::violatingDesigns(*task.violation(), word, word.size() - 1, space);
            violates = space.contains(found.formulaFailsIn, trace.design);
        }
    }
    return violates ? std::optional(std::move(found)) : std::nullopt;
}

} // namespace partialmodel::engine
