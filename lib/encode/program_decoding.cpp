// Reads a program's run off the values that a solver has given to its circuit.

#include "encode/circuit.hpp"
#include "model/program/program.hpp"

namespace partialmodel::encode {

/// Gathers the commands of one step of the circuit. They become a step of the run once that is whole.
void Circuit::decodeCommands(const logic::Evaluation& truth, std::vector<model::Move>& moves) const {
    const program::Program& program = *task().network().program;
    for (const bool accepts : {false, true}) {
        for (const program::Command& command : program.commands) {
            if ((command.kind == program::Command::Kind::Accept) == accepts && truth(fires[program.idOf(command)])) {
                moves.push_back({command.process, command.to, program.idOf(command) + 1});
            }
        }
    }
}

Trace Circuit::decodeProgram(const logic::Valuation& design, Formula goal, std::size_t steps,
                             const std::function<void(std::size_t, logic::Valuation&)>& inputs) const {
    const program::Program& program = *task().network().program;
    Trace trace{design};
    logic::Valuation values = design;
    values.resize(formulas.variableCount());
    const auto advance = [&](const logic::Evaluation& truth, Formula Latch::*source) {
        std::ranges::for_each(
            latches, [&](const Latch& latch) { values[variableOf(latch.bit)] = truth(latch.*source) ? 1 : 0; });
    };
    advance(logic::Evaluation(formulas, values), &Latch::initial);
    std::vector<model::Move> taken;
    bool hasMoved = false;
    for (std::size_t step = 0; step <= steps; ++step) {
        if (step < steps) {
            inputs(step, values);
        }
        const logic::Evaluation truth(formulas, values);
        if (truth(pastLimit_)) {
            throw Interrupted(
                std::ranges::find(program.faults, program::Fault::Kind::Limit, &program::Fault::kind)->text);
        }
        if ((truth(isBetweenSteps_) || truth(inError)) && std::exchange(hasMoved, false)) {
            const auto first =
                std::ranges::find_if(taken, [&](const model::Move& move) { return move.process != program.claim; });
            trace.run.append(first != taken.end() ? first->effect - 1
                             : taken.empty()      ? program.startAction()
                                                  : program.idleAction(),
                             taken);
            taken.clear();
        }
        if (truth(goal)) {
            trace.loopStart = truth(badEnd) ? std::nullopt : trace.loopStart;
            return trace;
        }
        trace.loopStart = truth(startsLoop_) ? trace.run.size() : trace.loopStart;
        hasMoved = hasMoved || truth(moves);
        decodeCommands(truth, taken);
        advance(truth, &Latch::next);
    }
    throw std::logic_error("the solver's run does not reach a bad state");
}

} // namespace partialmodel::encode
