#include "model/program/program.hpp"

#include <algorithm>
#include <bit>

namespace partialmodel::program {
namespace {

void indexPlaces(Program& program) {
    for (Process& process : program.processes) {
        for (Place& place : process.places) {
            place.firstCommand = place.lastCommand = 0;
        }
    }
    for (const Command& command : program.commands) {
        Place& place = program.processes[command.process].places[command.from];
        place.firstCommand = place.lastCommand == 0 ? program.idOf(command) : place.firstCommand;
        place.lastCommand = program.idOf(command) + 1;
    }
}

/// A depth-first search from a process's start, which is place 1. Its back edges close the loops.
void markReached(Program& program, const Process& process, std::vector<bool>& reached) {
    enum class Mark : std::uint8_t { New, OnPath, Done };
    std::vector<Mark> marks(process.places.size());
    marks[1] = Mark::OnPath;
    for (std::vector path{std::pair(PlaceId{1}, process.places[1].firstCommand)}; !path.empty();) {
        auto& [place, next] = path.back();
        if (next == process.places[place].lastCommand) {
            marks[place] = Mark::Done;
            path.pop_back();
            continue;
        }
        reached[next] = true;
        Command& command = program.commands[next++];
        command.closesLoop = marks[command.to] == Mark::OnPath || command.to == absent;
        if (marks[command.to] == Mark::New) {
            marks[command.to] = Mark::OnPath;
            path.emplace_back(command.to, process.places[command.to].firstCommand);
        }
    }
}

} // namespace

void Program::forEachRead(const Statement& statement, const std::function<void(const Term&)>& visit) const {
    terms.forEachRead(statement.value, visit);
    terms.forEachRead(terms[statement.target].operands[0], visit);
}

void Program::forEachRead(const Command& command, const std::function<void(const Term&)>& visit) const {
    terms.forEachRead(command.guard, visit);
    for (const Statement& statement : command.body) {
        forEachRead(statement, visit);
    }
}

void Program::forEachWrite(const Command& command, const std::function<void(const Term&)>& visit) const {
    for (const Statement& statement : command.body) {
        if (!statement.isCheck()) {
            visit(terms[statement.target]);
        }
    }
}

std::string Program::spell(CellId cell, Integer value) const {
    const std::uint32_t naming = cells[cell].naming;
    return naming != none && valueNames[naming].contains(value) ? valueNames[naming].at(value) : std::to_string(value);
}

unsigned widthOf(logic::Interval range) {
    return std::bit_width(static_cast<std::uint64_t>(range.size() - 1));
}

logic::Interval rangeOf(model::IntegerType type) {
    const std::int64_t count = std::int64_t{1} << type.bits;
    const std::int64_t low = type.isSigned ? -count / 2 : 0;
    return {static_cast<int>(low), static_cast<int>(low + count - 1)};
}

void arrange(Program& program) {
    std::vector<Command>& commands = program.commands;
    std::vector<std::pair<std::uint64_t, CommandId>> order;
    for (const Command& command : commands) {
        if (command.guard != falseTerm && command.designs != logic::never) {
            order.emplace_back(std::uint64_t{command.process} << 32U | command.from, program.idOf(command));
        }
    }
    std::ranges::sort(order);
    std::vector<Command> sorted;
    sorted.reserve(order.size());
    for (const auto& entry : order) {
        sorted.push_back(std::move(commands[entry.second]));
    }
    commands = std::move(sorted);
    indexPlaces(program);
    std::vector<bool> reached(commands.size());
    for (const Process& process : program.processes) {
        markReached(program, process, reached);
    }
    std::erase_if(commands, [&](const Command& command) { return !reached[program.idOf(command)]; });
    indexPlaces(program);
    for (const Command& command : commands) {
        bool& isInside = program.processes[command.process].places[command.to].isInsideStep;
        isInside = isInside || command.keepsControl;
    }
}

bool Program::canFail() const {
    return std::ranges::any_of(
        commands, [](const Command& command) { return std::ranges::any_of(command.body, &Statement::isCheck); });
}

} // namespace partialmodel::program
