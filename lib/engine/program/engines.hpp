#pragma once

#include "engine/replay.hpp"

/// The engines for a network that has a program. The SAT engines need only its circuit, and are the usual ones.
namespace partialmodel::engine {

std::unique_ptr<Engine> makeProgramSearch(const Context& context);
/// The search and the SAT engines, in turns.
std::unique_ptr<Engine> makeProgramPortfolio(const Context& context);

struct ProgramViolation {
    Violation violation;
    /// Those of the designs asked about in which the same commands are a violation.
    DesignSet designs;
};
/// Null unless the trace is a violation in its own design, which must be one of `designs`.
std::optional<ProgramViolation> replayProgram(const Task& task, const Trace& trace, logic::DesignSpace& space,
                                              DesignSet designs);

/// What holds in every state of a program's circuit before a fault: the ranges of the cells, and the sums.
logic::Formula factsOfProgram(encode::Circuit& circuit, const Budget& budget);
/// An invariant of a program's circuit, over the bits of the cells.
SharedInvariant invariantOfProgram(const encode::Circuit& circuit, logic::Formula holds, const Budget& budget);

} // namespace partialmodel::engine
