#pragma once

#include "model/program/program.hpp"
#include "support/budget.hpp"

#include <set>

namespace partialmodel::program {

/// A process may use one scalar for several jobs, as it does a loop counter. A web is the commands that pass the
/// values of one job to each other. This gives the commands of the webs that have nothing to do with some cells.
/// The process must be the only one to use the scalar.
std::set<CommandId> websApartFrom(const Program& program, ProcessId process, CellId scalar,
                                  const std::vector<CellId>& cells, const Budget& budget);

} // namespace partialmodel::program
