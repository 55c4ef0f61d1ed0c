#include "program/prepare.hpp"

#include "model/program/code.hpp"
#include "program/dead_cells.hpp"

namespace partialmodel::program {
namespace {

/// Keeps the cone of influence: the cells that guards, checks and propositions read, and those that flow into them.
void dropIrrelevantCells(Program& program, const Purpose& purpose, const Budget& budget) {
    std::vector<bool> matters(program.cells.size());
    std::vector<CellId> pending;
    const std::function<void(const Term&)> mark = [&](const Term& term) {
        budget.tick(term.size);
        for (CellId cell = term.cell(); cell < term.cell() + term.size; ++cell) {
            if (!matters[cell]) {
                matters[cell] = true;
                pending.push_back(cell);
            }
        }
    };
    // An array's writers are listed at its first cell.
    std::vector<CellId> listedAt(program.cells.size(), none);
    std::vector<std::vector<const Statement*>> writers(program.cells.size());
    std::map<CellId, std::vector<const Statement*>> arrayWriters;
    for (const Command& command : program.commands) {
        program.terms.forEachRead(command.guard, mark);
        if (purpose.showsMessages && command.channel != none && program.channels[command.channel].isGlobal) {
            std::ranges::for_each(command.message, [&](TermId field) { program.terms.forEachRead(field, mark); });
        }
        for (const Statement& statement : command.body) {
            const Term target = program.terms[statement.target];
            if (statement.isCheck()) {
                program.forEachRead(statement, mark);
            } else if (target.kind == Term::Kind::Cell) {
                writers[target.cell()].push_back(&statement);
            } else {
                std::fill_n(listedAt.begin() + target.cell(), target.size, target.cell());
                arrayWriters[target.cell()].push_back(&statement);
            }
        }
    }
    std::ranges::for_each(program.propositions, [&](TermId term) { program.terms.forEachRead(term, mark); });
    for (ProcessId id = 0; id < program.processes.size(); ++id) {
        matters[program.processes[id].place] = matters[program.processes[id].place] || program.runs(id);
    }
    while (!pending.empty()) {
        const CellId cell = pending.back();
        pending.pop_back();
        for (const std::vector<const Statement*>& list :
             {writers[cell], std::exchange(arrayWriters[listedAt[cell]], {})}) {
            std::ranges::for_each(list, [&](const Statement* statement) { program.forEachRead(*statement, mark); });
        }
    }
    for (CellId cell = 0; cell < matters.size(); ++cell) {
        program.cells[cell].isDropped = !matters[cell];
    }
    for (Command& command : program.commands) {
        std::erase_if(command.body, [&](const Statement& statement) {
            const Term target = program.terms[statement.target];
            const auto first = matters.begin() + target.cell();
            return !statement.isCheck() && std::find(first, first + target.size, true) == first + target.size;
        });
    }
}

model::Process skeletonOf(const Program& program, ProcessId id, logic::Formulas& formulas) {
    const Process& own = program.processes[id];
    model::Process process{.name = own.name,
                           .role = own.isClaim ? model::Role::Property : model::Role::Thread,
                           .starts = {{static_cast<model::StateId>(program.cells[own.place].initial)}},
                           .mustFinish = !own.isClaim,
                           .where = own.where};
    for (PlaceId place = 0; place < own.places.size(); ++place) {
        const Place& at = own.places[place];
        process.states.push_back({at.name, logic::Formula::constant(at.isEnd), at.where});
        for (const Command& command : program.leaving(id, place)) {
            process.transitions.push_back({place, program.idOf(command), command.to, command.designs, command.where});
        }
    }
    if (id == 0) {
        process.alphabet = {program.startAction(), program.idleAction(), program.releaseAction()};
    }
    normalise(process, formulas);
    return process;
}

} // namespace

std::shared_ptr<const Program> prepare(const Program& given, const Purpose& purpose, const Budget& budget) {
    const auto program = std::make_shared<Program>(given.source ? *given.source : given);
    program->source = given.source ? given.source : std::make_shared<Program>(given);
    program->propositions = purpose.propositions;
    program->claim = purpose.claim;
    program->reportsAssertions = purpose.reportsAssertions;
    for (Command& command : program->commands) {
        std::erase_if(command.body, [&](const Statement& statement) {
            return !program->runs(command.process) || (statement.isCheck() && !program->counts(statement));
        });
        command.guard = program->runs(command.process) ? command.guard : falseTerm;
    }
    if (purpose.reduces) {
        dropIrrelevantCells(*program, purpose, budget);
        markDeadCells(*program, purpose.showsMessages, budget);
        program->tables = tablesOfDeadCells(*program, purpose.showsMessages, purpose.workForDeadCells, budget);
    }
    program->cells[program->hasStarted].isDropped = !purpose.hasStartStep;
    program->code = std::make_shared<Code>(*program, budget);
    return program;
}

void install(Program written, model::Network& network, const Budget& budget) {
    written.source = std::make_shared<Program>(written);
    network.program = prepare(written, {}, budget);
    network.canFinish = true;
    for (const Command& command : written.commands) {
        network.actions.push_back({written.processes[command.process].name + ": " + command.text});
    }
    for (const char* name : {"start", "idle", "release"}) {
        network.actions.push_back({name, model::Visibility::Internal});
    }
    for (ProcessId id = 0; id < written.processes.size(); ++id) {
        network.processes.push_back(skeletonOf(written, id, network.formulas));
    }
}

} // namespace partialmodel::program
