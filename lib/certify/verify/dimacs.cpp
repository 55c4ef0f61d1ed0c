#include "certify/verify/dimacs.hpp"

#include "certify/folder.hpp"
#include "logic/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace partialmodel::proof {

using logic::Formula;
using logic::trueLiteral;

void encode(const logic::Formulas& formulas, Formula formula, const NameTable& variables, Obligation& obligation,
            const Budget& budget) {
    std::vector<int>& literals = obligation.literals;
    std::map<std::pair<logic::VariableId, std::int64_t>, int> thresholds;
    const auto atLeast = [&](logic::VariableId variable, std::int64_t value) {
        if (value > formulas.domains()[variable].high) {
            return -trueLiteral;
        }
        int& literal = thresholds[{variable, value}];
        return literal = literal != 0 ? literal : ++obligation.variables;
    };
    std::vector<int> ofNode(formulas.size());
    const auto literalOf = [&](Formula part) { return part.negated() ? -ofNode[part.node()] : ofNode[part.node()]; };

    literals = {trueLiteral, 0};
    std::vector<int> parts;
    for (const Formula node : formulas.cone(std::array{formula})) {
        parts.clear();
        if (formulas.isAtom(node)) {
            // No atom of a pool includes its variable's lowest value.
            const logic::Atom& atom = formulas.atom(node);
            parts = {atLeast(atom.variable, atom.values.low), -atLeast(atom.variable, atom.values.high + 1LL)};
            std::erase(parts, trueLiteral);
        }
        std::ranges::transform(formulas.operands(node), std::back_inserter(parts), literalOf);
        budget.tick(8 + parts.size());
        const int whole = ofNode[node.node()] = parts.size() == 1 ? parts[0] : ++obligation.variables;
        if (parts.size() != 1) {
            for (const int part : parts) {
                literals.insert(literals.end(), {-whole, part, 0});
            }
            std::ranges::transform(parts, std::back_inserter(literals), std::negate());
            literals.insert(literals.end(), {whole, 0});
        }
    }
    for (auto threshold = thresholds.begin(); threshold != thresholds.end(); ++threshold) {
        const auto [variable, value] = threshold->first;
        if (const auto next = std::next(threshold); next != thresholds.end() && next->first.first == variable) {
            literals.insert(literals.end(), {-next->second, threshold->second, 0});
        }
        std::string name = variables[variable];
        std::ranges::replace_if(
            name, [](unsigned char c) { return c < ' '; }, '?');
        obligation.legend += fmt::format("c {}: {} >= {}\n", threshold->second, name, value);
    }
    literals.insert(literals.end(), {literalOf(formula), 0});
}

std::string toDimacs(const Obligation& obligation, const std::string& fileName) {
    std::string text = fmt::format("{}c Unsatisfiable, or else {}.\n{}p cnf {} {}\n", obligationSignature(fileName),
                                   obligation.otherwise, obligation.legend, obligation.variables,
                                   std::ranges::count(obligation.literals, 0));
    for (const int literal : obligation.literals) {
        text += std::to_string(literal);
        text += literal == 0 ? '\n' : ' ';
    }
    return text;
}

void discharge(const Obligation& obligation, const Budget& budget) {
    // The engines use CryptoMiniSat unless they are told otherwise.
    const std::unique_ptr<logic::Solver> solver =
        logic::makeSolver(SatSolver::CaDiCaL, logic::Workload::FewHardCalls, budget);
    while (solver->variableCount() < obligation.variables) {
        solver->newVariable();
    }
    for (auto begin = obligation.literals.begin(); begin != obligation.literals.end();) {
        const auto end = std::find(begin, obligation.literals.end(), 0);
        solver->add(std::span(begin, end));
        begin = end + 1;
    }
    if (solver->solve({})) {
        throw Refusal(obligation.otherwise);
    }
}

} // namespace partialmodel::proof
