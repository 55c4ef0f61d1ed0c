#pragma once

#include "model/program/program.hpp"

#include <set>

namespace partialmodel::program {

/// Which processes use each cell. The command that starts a process sets its cells on that process's behalf.
struct Accesses {
    explicit Accesses(const Program& program);

    /// The one process that uses a cell, if no proposition reads it and it is part of a state. Otherwise `none`.
    ProcessId soleUser(CellId cell) const { return users[cell].size() == 1 && isFree[cell] ? users[cell][0] : none; }

    /// By cell, each ascending.
    std::vector<std::vector<ProcessId>> users;
    std::vector<std::vector<ProcessId>> writers;
    /// Whether a reduction may change it: it is part of a state, is no place, and no proposition reads it.
    std::vector<bool> isFree;
    /// Whether any command but a start writes it.
    std::vector<bool> changes;
};

/// The process on whose behalf a command writes a cell.
inline ProcessId writerOf(const Program& program, const Command& command, CellId cell) {
    return command.starts != none && program.cells[cell].owner == command.starts ? command.starts : command.process;
}

/// The cells of each group that are part of a state.
std::map<std::uint32_t, std::vector<CellId>> groupsOf(const Program& program);

/// Adds the cells that a term can read.
void addReads(const Terms& terms, TermId term, std::set<CellId>& cells);

} // namespace partialmodel::program
