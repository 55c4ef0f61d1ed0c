#include "engine/program/engines.hpp"
#include "logic/substitute.hpp"
#include "program/ranges.hpp"
#include "program/sums.hpp"

#include <fmt/format.h>

namespace partialmodel::engine {
namespace {

using encode::Bits;
using logic::Formula;
using model::Operation;

Formula isWithin(const Bits& value, logic::Interval range, logic::Formulas& formulas) {
    const Formula below = encode::gatesOf(Operation::Less, {value, encode::bitsOf(range.low)}, formulas)[0];
    const Formula above = encode::gatesOf(Operation::Less, {encode::bitsOf(range.high), value}, formulas)[0];
    return formulas.both(!below, !above);
}

Formula keeps(const program::Sum& sum, encode::Circuit& circuit, const Budget& budget) {
    logic::Formulas& formulas = circuit.formulas;
    const auto cut = [&](Bits bits) {
        std::fill(bits.begin() + sum.bits, bits.end(), logic::never);
        return bits;
    };
    std::vector<Bits> parts{cut(encode::bitsOf(static_cast<model::Integer>(-std::int64_t{sum.total})))};
    for (const auto& [cell, weight] : sum.counters) {
        parts.push_back(cut(
            encode::gatesOf(Operation::Multiply, {cut(circuit.cells[cell]), cut(encode::bitsOf(weight))}, formulas)));
    }
    for (model::ProcessId id = 0; id < sum.places.size(); ++id) {
        Bits& bits = parts.emplace_back(encode::bitsOf(0));
        for (unsigned bit = 0; bit < sum.bits; ++bit) {
            std::vector<model::StateId> places;
            for (model::StateId place = 0; place < sum.places[id].size(); ++place) {
                if ((sum.places[id][place] >> bit & 1) != 0) {
                    places.push_back(place);
                }
            }
            bits[bit] = circuit.atAny(id, places);
        }
    }
    for (std::size_t index = 0; index + 1 < parts.size(); index += 2) {
        budget.tick(200);
        parts.push_back(cut(encode::gatesOf(Operation::Add, {parts[index], parts[index + 1]}, formulas)));
    }
    return !formulas.any(parts.back());
}

} // namespace

Formula factsOfProgram(encode::Circuit& circuit, const Budget& budget) {
    const program::Program& program = *circuit.task().network().program;
    std::vector<Formula> facts;
    for (program::CellId cell = 0; cell < program.cells.size(); ++cell) {
        if (!program.cells[cell].isDropped && program.cells[cell].role != program::Cell::Role::Transient) {
            facts.push_back(isWithin(circuit.cells[cell], program.cells[cell].range, circuit.formulas));
        }
    }
    for (const auto& [process, place, cell, values] : program::rangesAtPlaces(*program.source, budget)) {
        if (cell == program::none || !program.cells[cell].isDropped) {
            facts.push_back(circuit.formulas.implies(
                circuit.at(process, place),
                cell == program::none ? logic::never : isWithin(circuit.cells[cell], values, circuit.formulas)));
        }
    }
    for (const program::Sum& sum : program::findSums(program, budget)) {
        facts.push_back(keeps(sum, circuit, budget));
    }
    return circuit.formulas.all(facts);
}

SharedInvariant invariantOfProgram(const encode::Circuit& circuit, Formula holds, const Budget& budget) {
    const Task& task = circuit.task();
    const program::Program& program = *task.network().program;
    if (task.violation() != nullptr && (!task.isInvariant() || task.violation()->fluents.size() != 1)) {
        return nullptr;
    }
    auto result = std::make_shared<InductiveInvariant>(task);
    logic::Formulas& formulas = result->formulas;
    const auto newBit = [&](std::string name) {
        const logic::VariableId variable = formulas.addVariable({0, 1});
        result->names.emplace(variable, std::move(name));
        return formulas.equals(variable, 1);
    };
    // A latch without a meaning is false: no fault has happened, no limit was met, and the first step is over.
    std::map<logic::VariableId, Formula> meanings;
    std::vector<Formula> conjuncts;
    std::vector<Bits> cells(program.cells.size());
    for (program::CellId id = 0; id < cells.size(); ++id) {
        const program::Cell& cell = program.cells[id];
        if (cell.isDropped || cell.role == program::Cell::Role::Transient) {
            continue;
        }
        const bool isPlace = std::ranges::count(program.processes, id, &program::Process::place) > 0;
        for (unsigned bit = 0; bit < cell.type.bits; ++bit) {
            cells[id].push_back(newBit(fmt::format("cell {} bit {}", id, bit)));
            if (!isPlace && circuit.cells[id][bit].node() != logic::always.node()) {
                meanings.emplace(circuit.variableOf(circuit.cells[id][bit]), cells[id].back());
            }
        }
        cells[id].resize(32, cell.type.isSigned ? Formula(cells[id].back()) : logic::never);
        conjuncts.push_back(isWithin(cells[id], cell.range, formulas));
    }
    // The circuit takes it for granted that at most one process is in control.
    Formula isControlTaken = logic::never;
    for (model::ProcessId id = 0; id < program.processes.size(); ++id) {
        std::vector<std::vector<Formula>> setIn(circuit.bits(id).size());
        const Bits& place = cells[program.processes[id].place];
        for (model::StateId state = 0; state < program.processes[id].places.size(); ++state) {
            const auto value = static_cast<int>(state);
            const Formula at = place.empty()
                                   ? Formula::constant(value == program.cells[program.processes[id].place].initial)
                                   : isWithin(place, {value, value}, formulas);
            std::ranges::for_each(circuit.encodingOf(id).setBits(state),
                                  [&](std::uint32_t bit) { setIn[bit].push_back(at); });
        }
        for (std::size_t bit = 0; bit < setIn.size(); ++bit) {
            meanings[circuit.variableOf(circuit.bits(id)[bit])] = formulas.any(setIn[bit]);
        }
        const Formula inControl = newBit(fmt::format("control {}", id));
        if (circuit.inControl[id] != logic::never) {
            meanings[circuit.variableOf(circuit.inControl[id])] = inControl;
            conjuncts.push_back(!formulas.both(isControlTaken, inControl));
            isControlTaken = formulas.either(isControlTaken, inControl);
        } else {
            conjuncts.push_back(!inControl);
        }
    }
    // For `[]p`: the violation is still owed, and p held where it was last seen.
    if (const ltl::Violation* formula = task.violation()) {
        std::ranges::for_each(circuit.owed,
                              [&](const auto& debt) { meanings[circuit.variableOf(debt.second)] = logic::always; });
        meanings[circuit.variableOf(circuit.bits(formula->firstObserver)[0])] =
            Formula::constant(formula->nodes[*formula->badPosition()].negated);
    }
    const auto meaningOf = [&](logic::Atom atom) {
        return atom.variable < circuit.decisionCount() ? formulas.within(atom.variable, atom.values)
               : meanings.contains(atom.variable)      ? meanings[atom.variable]
                                                       : logic::never;
    };
    conjuncts.push_back(substitute(circuit.formulas, holds, formulas, meaningOf, budget));
    result->holds = formulas.all(conjuncts);
    return result;
}

} // namespace partialmodel::engine
