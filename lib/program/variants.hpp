#pragma once

#include "model/program/program.hpp"
#include "support/budget.hpp"

namespace partialmodel::program {

/// Splits each command that reads a decision into variants, each for a set of designs. The decision then is no part of
/// a state, so that designs share their states. A decision here is a cell with `starts` that nothing writes.
void splitOnDecisions(Program& program, logic::Formulas& formulas, const Budget& budget);

/// The first values of a cell that starts with the value of a term. The cells that it reads must have theirs.
/// Returns false if they depend on too many decisions.
bool initialise(Program& program, CellId cell, TermId term, logic::Formulas& formulas, const Budget& budget);

/// Joins the commands of an atomic sequence where nothing can block or branch between them.
void fuseAtomicSequences(Program& program, const Budget& budget);

} // namespace partialmodel::program
