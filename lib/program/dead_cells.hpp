#pragma once

#include "model/program/program.hpp"
#include "support/budget.hpp"

/// A cell is dead where no run reads its value before it is written again. States that differ only there are one.
namespace partialmodel::program {

/// Fills in `Command::dead`, for the cells that one process uses alone. It looks only at that process's places.
void markDeadCells(Program& program, bool showsMessages, const Budget& budget);

/// For shared cells, and for arrays of which the use depends on data, such as the slots of a queue beyond its length.
/// It follows the places of their users and the counters beside them. It returns what it finds within so much work.
std::vector<Table> tablesOfDeadCells(const Program& program, bool showsMessages, std::size_t work,
                                     const Budget& budget);
/// The same for one array or record, by just its indices. Throws `Interrupted` if that takes too long.
std::optional<Table> tableOfDeadCells(const Program& program, std::vector<CellId> cells, bool showsMessages,
                                      const Budget& budget);

} // namespace partialmodel::program
