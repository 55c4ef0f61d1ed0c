#pragma once

#include "model/network.hpp"
#include "model/program/program.hpp"
#include "support/budget.hpp"
#include "support/tuning.hpp"

namespace partialmodel::program {

/// What a question needs to see of a program.
struct Purpose {
    /// Terms of the program as it was written.
    std::vector<TermId> propositions;
    ProcessId claim = none;
    bool reportsAssertions = true;
    /// Whether the first step only shows the start.
    bool hasStartStep = false;
    /// Whether the messages on global channels are seen.
    bool showsMessages = false;
    /// Without it, every cell keeps its true value.
    bool reduces = true;
    std::size_t workForDeadCells = usualTuning.programs.workForDeadCells;
};

/// The program, compiled, with only the data that can affect what is seen. Its commands keep their numbers.
std::shared_ptr<const Program> prepare(const Program& program, const Purpose& purpose, const Budget& budget = Budget());

/// Gives a network a program, with a process for each of the program's and an action for each command. Those processes
/// have the places, and the guards over the decisions, but say nothing of data.
void install(Program program, model::Network& network, const Budget& budget);

} // namespace partialmodel::program
