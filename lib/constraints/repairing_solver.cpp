#include "constraints/repairing_solver.hpp"

#include <algorithm>

namespace partialmodel::constraints {

bool RepairingSolver::solve(std::span<const Literal> assumptions) {
    clauses_.declare(variableCount());
    switch (repair_.attempt(assumptions)) {
    case LocalRepair::Outcome::Satisfied:
        repair_.keep();
        return true;
    case LocalRepair::Outcome::Refuted:
        core_ = repair_.core();
        return false;
    case LocalRepair::Outcome::Open:
        break;
    }
    return solveInFull(assumptions);
}

bool RepairingSolver::solveInFull(std::span<const Literal> assumptions) {
    // A library that was interrupted may be of no more use, so it is kept only after an answer.
    std::unique_ptr<logic::Solver> library = std::move(library_);
    if (!library) {
        library = logic::makeSolver(SatSolver::CaDiCaL, logic::Workload::ManyEasyCalls, budget_);
        passedOn_ = 0;
    }
    while (library->variableCount() < variableCount()) {
        library->newVariable();
    }
    for (; passedOn_ < clauses_.size(); ++passedOn_) {
        library->add(clauses_[passedOn_]);
    }
    const bool satisfiable = library->solve(assumptions);
    library_ = std::move(library);
    if (satisfiable) {
        repair_.keep([&](Literal literal) { return library_->value(literal); });
    } else {
        core_.clear();
        std::ranges::copy_if(assumptions, std::back_inserter(core_),
                             [&](Literal assumption) { return library_->needed(assumption); });
        std::ranges::sort(core_);
    }
    return satisfiable;
}

bool RepairingSolver::needed(Literal assumption) const {
    return std::ranges::binary_search(core_, assumption);
}

std::vector<Literal> RepairingSolver::backbone(int lastVariable) {
    if (!solve({})) {
        throw std::logic_error("clauses without a solution have no backbone");
    }
    std::vector<Literal> forced;
    std::vector<bool> varies(variableCount() + 1);
    for (Literal variable = logic::trueLiteral + 1; variable <= lastVariable; ++variable) {
        if (varies[variable]) {
            continue;
        }
        const Literal literal = value(variable) ? variable : -variable;
        if (solve({-literal})) {
            for (const Literal changed : repair_.changes()) {
                varies[std::abs(changed)] = true;
            }
        } else {
            forced.push_back(literal);
            add({literal});
        }
    }
    return forced;
}

std::vector<Literal> minimalCore(logic::Solver& solver, std::span<const Literal> given,
                                 std::vector<Literal> candidates) {
    std::vector<Literal> kept;
    const auto clash = [&] {
        std::vector<Literal> assumptions(given.begin(), given.end());
        assumptions.insert(assumptions.end(), kept.begin(), kept.end());
        assumptions.insert(assumptions.end(), candidates.begin(), candidates.end());
        if (solver.solve(assumptions)) {
            return false;
        }
        std::erase_if(candidates, [&](Literal literal) { return !solver.needed(literal); });
        return true;
    };
    if (!clash()) {
        throw std::logic_error("assumptions that have a solution have no core");
    }
    while (!candidates.empty()) {
        const Literal last = candidates.back();
        candidates.pop_back();
        if (!clash()) {
            kept.push_back(last);
        }
    }
    std::ranges::reverse(kept);
    return kept;
}

} // namespace partialmodel::constraints
