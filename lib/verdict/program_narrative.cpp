// Tells a run of a program. It takes the run again on the program as it was written, so every value is the true one.

#include "engine/program/engines.hpp"
#include "model/designs.hpp"
#include "program/memory.hpp"
#include "program/prepare.hpp"
#include "verdict/narrative.hpp"

#include <fmt/format.h>

#include <list>

namespace partialmodel::verdict {
namespace {

class ProgramNarrator {
public:
    ProgramNarrator(const model::PartialModel& model, const engine::Task& task, const engine::Trace& trace,
                    const Budget& budget)
        : model_(model), task_(task), trace_(trace),
          owned_(program::prepare(*task.network().program,
                                  {.claim = task.network().program->claim,
                                   .reportsAssertions = task.isSafety(),
                                   .hasStartStep = task.violation() != nullptr,
                                   .reduces = false},
                                  budget)),
          program_(*owned_), machine_(program_, logic::Evaluation(model.network.formulas, trace.design), budget),
          inTransit_(program_.channels.size()) {
        machine_.forEachStart(logic::allDesigns, [&](const model::Word* start, logic::DesignSet) {
            state_.assign(start, start + machine_.words());
        });
        if (task.violation() != nullptr) {
            machine_.expand(state_.data(), logic::allDesigns);
            state_.assign(machine_.target(0), machine_.target(1));
        }
        memory_.emplace(program_, machine_, state_.data());
    }

    Counterexample tell(engine::Violation::Ending ending) {
        story_.design = named(model_, trace_.design);
        for (std::size_t index = 0; index < trace_.run.size(); ++index) {
            if (trace_.loopStart == index) {
                story_.loop.emplace();
            }
            if (trace_.run[index].action != program_.startAction()) {
                take(trace_.run[index], index + 1 == trace_.run.size() && ending == engine::Violation::Ending::Error);
            }
        }
        describeProblem(ending);
        return std::move(story_);
    }

private:
    using Command = program::Command;
    static constexpr std::size_t stepsInDetail = 10'000;
    static constexpr std::size_t stepsInChart = 1000;

    std::string nameOf(program::ProcessId id) const {
        const program::Process& process = program_.processes[id];
        return process.isClaim ? process.name : fmt::format("{}[{}]", process.kindName, (*memory_)[process.pid]);
    }

    void take(const model::Run::Step& step, bool fails) {
        const std::span<const model::Successor> successors =
            machine_.follow(state_.data(), logic::allDesigns, step.moves);
        const auto found =
            std::ranges::find(successors, fails, [](const model::Successor& next) { return next.failing.has_value(); });
        if (found == successors.end()) {
            throw std::logic_error("a counterexample does not replay on the program as it was written");
        }
        const std::size_t index = found - successors.begin();
        fault_ = machine_.fault(index);
        const std::size_t number = count_++;
        if (step.action == program_.idleAction()) {
            story_.hidden.push_back(number);
        }
        (story_.loop ? *story_.loop : story_.trace).push_back(model_.network.actions[step.action].name);
        std::vector<std::string> names;
        std::vector<ExecutedStatement> statements;
        for (const model::Move& move : step.moves) {
            ExecutedStatement statement = execute(program_.commands[move.effect - 1], number);
            if (program_.processes[move.process].isClaim && step.action != program_.idleAction()) {
                continue;
            }
            if (std::ranges::count(names, statement.process) == 0) {
                names.push_back(statement.process);
            }
            statements.push_back(std::move(statement));
        }
        if (number < stepsInDetail) {
            story_.statements.push_back(std::move(statements));
        }
        if (number < stepsInChart) {
            story_.participants.push_back(std::move(names));
        }
        state_ = std::vector(machine_.target(index), machine_.target(index + 1));
    }

    ExecutedStatement execute(const Command& command, std::size_t step) {
        ExecutedStatement statement{nameOf(command.process), model_.sources.position(command.where), command.text};
        if (command.channel != program::none) {
            statement.channel = program_.channels[command.channel].name;
            statement.message = memory_->message(command);
            auto& waiting = inTransit_[command.channel];
            if (command.kind == Command::Kind::Send || command.kind == Command::Kind::Offer) {
                waiting.push_back({statement.message, {step, statement.process}});
            } else if (const auto sent = std::ranges::find(waiting, statement.message, &Sent::first);
                       sent != waiting.end()) {
                statement.sent = sent->second;
                const program::CellId length = program_.channels[command.channel].length;
                const auto shortens = [&](const program::Statement& next) {
                    return program_.terms[next.target].size == 1 && program_.terms[next.target].cell() == length;
                };
                if (command.kind == Command::Kind::Accept || std::ranges::any_of(command.body, shortens)) {
                    waiting.erase(sent);
                }
            }
        }
        for (const program::CellId cell : memory_->perform(command)) {
            const program::Cell& own = program_.cells[cell];
            const bool isForeign = own.owner != program::none && own.owner != command.process;
            statement.changes.emplace_back((isForeign ? nameOf(own.owner) + ':' : "") + own.name,
                                           program_.spell(cell, (*memory_)[cell]));
        }
        return statement;
    }

    void listStuck() {
        for (program::ProcessId id = 0; id < program_.processes.size(); ++id) {
            const program::PlaceId place = machine_.place(state_.data(), id);
            const program::Place& at = program_.processes[id].places[place];
            if (place == program::absent || program_.processes[id].isClaim) {
                continue;
            }
            StuckProcess stuck{nameOf(id), at.name, model_.sources.position(at.where), false, at.isEnd};
            for (const Command& command : program_.leaving(id, place)) {
                if (command.to != program::absent &&
                    std::ranges::count(stuck.waitsFor, command.text, &StuckProcess::Wait::action) == 0) {
                    stuck.waitsFor.push_back({command.text});
                }
            }
            story_.stuck.push_back(std::move(stuck));
        }
        std::ranges::stable_partition(story_.stuck, [](const StuckProcess& process) { return !process.finished; });
    }

    std::string consequence(engine::Violation::Ending ending) const {
        const model::Temporal& formula = *task_.property().as<model::Temporal>();
        if (program_.claim != program::none) {
            return ending == engine::Violation::Ending::Loop ? "the claim accepts this run" : "the claim is matched";
        }
        return !formula.complaint.empty()                       ? formula.complaint
               : ending == engine::Violation::Ending::BadPrefix ? "the formula is now false, whatever follows"
                                                                : "the formula is false on this run";
    }

    void describeProblem(engine::Violation::Ending ending) {
        story_.position = model_.sources.position(task_.property().where);
        if (ending == engine::Violation::Ending::Error) {
            story_.ending = Counterexample::Ending::Error;
            story_.problem = program_.faults[fault_].text;
            story_.position = model_.sources.position(program_.faults[fault_].where);
        } else if (ending == engine::Violation::Ending::Stop && program_.claim == program::none) {
            const bool finished = machine_.finished(state_.data());
            story_.ending = finished ? Counterexample::Ending::Open : Counterexample::Ending::Deadlock;
            story_.problem = finished ? "the system has finished" : "nothing can move: an invalid end state";
            listStuck();
        }
        if (task_.violation() != nullptr) {
            story_.problem += (story_.problem.empty() ? "" : ", so ") + consequence(ending);
        }
    }

    using Sent = std::pair<std::string, ExecutedStatement::Origin>;

    const model::PartialModel& model_;
    const engine::Task& task_;
    const engine::Trace& trace_;
    std::shared_ptr<const program::Program> owned_;
    const program::Program& program_;
    program::Machine machine_;
    std::vector<model::Word> state_;
    std::optional<program::Memory> memory_;
    /// For each channel, the messages that have been sent and not yet taken.
    std::vector<std::list<Sent>> inTransit_;
    program::FaultId fault_ = program::none;
    std::size_t count_ = 0;
    Counterexample story_;
};

} // namespace

Counterexample narrateProgram(const model::PartialModel& model, const engine::Task& task, const engine::Trace& trace,
                              logic::DesignSpace& space) {
    const std::optional<engine::ProgramViolation> found =
        engine::replayProgram(task, trace, space, space.only(trace.design));
    if (!found) {
        throw std::logic_error("a counterexample does not replay");
    }
    return ProgramNarrator(model, task, trace, space.budget()).tell(found->violation.ending);
}

} // namespace partialmodel::verdict
