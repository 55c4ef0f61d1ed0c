#pragma once

#include "model/program/program.hpp"
#include "support/budget.hpp"

/// What is worked out about a program before a search: which values occur, which data matter, and which steps commute.
namespace partialmodel::program {

/// The values that a term can have, given those of each cell.
logic::Interval valuesOf(const Terms& terms, TermId term, const std::function<logic::Interval(CellId)>& ofCell);

/// Narrows the range of each cell to the values that it can get. Then it folds the cells with one value, and the tests
/// that the ranges decide.
void narrowRanges(Program& program, const Budget& budget);

/// Rewrites each term of a command, and drops the statements that are left without effect.
void rewrite(const Program& program, Command& command, Rewriter& rewriter, Terms& terms);

/// A local variable that has only some of its values at a place. If the place is never reached, `cell` is `none`.
struct RangeAtPlace {
    ProcessId process;
    PlaceId place;
    CellId cell;
    logic::Interval values;
};
/// With the cells' own ranges, these are an inductive invariant of a program that has been narrowed.
std::vector<RangeAtPlace> rangesAtPlaces(const Program& program, const Budget& budget);

} // namespace partialmodel::program
