#include "program/memory.hpp"

namespace partialmodel::program {

Memory::Memory(const Program& program, const Machine& machine, const Word* state) : program_(program) {
    for (CellId cell = 0; cell < program.cells.size(); ++cell) {
        values_.push_back(program.cells[cell].role == Cell::Role::Transient ? 0 : machine.value(state, cell));
    }
}

Integer Memory::evaluate(TermId term) const {
    return program_.terms.evaluate(term, [&](CellId cell) { return values_[cell]; });
}

std::string Memory::message(const Command& command) const {
    std::string text;
    for (std::uint32_t index = 0; index < command.message.size(); ++index) {
        const CellId field = program_.channels[command.channel].field(index);
        text += (index == 0 ? "" : ",") +
                program_.spell(field, program_.cells[field].type.wrap(evaluate(command.message[index])));
    }
    return text;
}

std::vector<CellId> Memory::perform(const Command& command) {
    std::map<CellId, Integer> before;
    for (const Statement& statement : command.body) {
        const Term target = program_.terms[statement.target];
        const Integer value = evaluate(statement.value);
        if (statement.isCheck() && value == 0 && program_.faults[statement.fault].kind != Fault::Kind::Assertion) {
            break;
        }
        if (const auto offset = static_cast<CellId>(evaluate(target.operands[0])); offset < target.size) {
            const CellId cell = target.cell() + offset;
            before.try_emplace(cell, std::exchange(values_[cell], program_.cells[cell].type.wrap(value)));
        }
    }
    values_[program_.processes[command.process].place] = static_cast<Integer>(command.to);
    std::vector<CellId> changed;
    for (const auto& [cell, value] : before) {
        if (values_[cell] != value && program_.cells[cell].role == Cell::Role::Variable) {
            changed.push_back(cell);
        }
    }
    return changed;
}

} // namespace partialmodel::program
