#include "program/accesses.hpp"

#include <algorithm>

namespace partialmodel::program {

Accesses::Accesses(const Program& program)
    : users(program.cells.size()), writers(program.cells.size()), changes(program.cells.size()) {
    const auto add = [](std::vector<ProcessId>& list, ProcessId process) {
        if (const auto place = std::ranges::lower_bound(list, process); place == list.end() || *place != process) {
            list.insert(place, process);
        }
    };
    for (const Command& command : program.commands) {
        program.forEachRead(command, [&](const Term& term) {
            for (CellId cell = term.cell(); cell < term.cell() + term.size; ++cell) {
                add(users[cell], writerOf(program, command, cell));
            }
        });
        program.forEachWrite(command, [&](const Term& term) {
            for (CellId cell = term.cell(); cell < term.cell() + term.size; ++cell) {
                const ProcessId writer = writerOf(program, command, cell);
                add(users[cell], writer);
                add(writers[cell], writer);
                changes[cell] = changes[cell] || writer != command.starts;
            }
        });
    }
    for (const Cell& cell : program.cells) {
        isFree.push_back(!cell.isDropped && cell.role != Cell::Role::Transient && cell.range.size() > 1);
    }
    isFree[program.hasStarted] = false;
    for (const Process& process : program.processes) {
        isFree[process.place] = false;
        changes[process.place] = true;
    }
    for (const TermId proposition : program.propositions) {
        program.terms.forEachRead(
            proposition, [&](const Term& term) { std::fill_n(isFree.begin() + term.cell(), term.size, false); });
    }
}

std::map<std::uint32_t, std::vector<CellId>> groupsOf(const Program& program) {
    std::map<std::uint32_t, std::vector<CellId>> groups;
    for (CellId id = 0; id < program.cells.size(); ++id) {
        if (const Cell& cell = program.cells[id]; cell.group != none && !cell.isDropped && cell.range.size() > 1) {
            groups[cell.group].push_back(id);
        }
    }
    return groups;
}

void addReads(const Terms& terms, TermId term, std::set<CellId>& cells) {
    terms.forEachRead(term, [&](const Term& read) {
        for (CellId cell = read.cell(); cell < read.cell() + read.size; ++cell) {
            cells.insert(cell);
        }
    });
}

} // namespace partialmodel::program
