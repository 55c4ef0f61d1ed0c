#include "engine/invariants/candidates.hpp"

namespace partialmodel::engine {

Candidates::Candidates(const Context& context, DesignSet designs, logic::Workload workload)
    : scope_(context.space, designs), circuit_(context.task, scope_), invariants_(context, circuit_, scope_),
      solver_(makeSolver(context.task.options().solver, workload, context.budget())),
      decisions_(*solver_, context.task.network().formulas.domains()), frame_(circuit_.formulas, *solver_, decisions_),
      trapsLeft_(context.tuning().invariants.leastTraps +
                 context.tuning().invariants.trapsPerProcess * context.task.network().processes.size()) {
    solver_->add({encode::encodeDesigns(context.space, designs, decisions_, *solver_)});
    frame_.require(circuit_.wellFormed());
}

logic::Literal Candidates::newGoal(logic::Formula formula) {
    const logic::Literal goal = solver_->newVariable();
    frame_.require(formula, goal);
    return goal;
}

std::optional<Candidate> Candidates::find(logic::Literal goal) {
    for (; factsRequired_ < invariants_.facts().size(); ++factsRequired_) {
        frame_.require(invariants_.facts()[factsRequired_]);
    }
    if (!solver_->solve({goal})) {
        return std::nullopt;
    }
    Candidate candidate{decisions_.decode([&](logic::Literal literal) { return solver_->value(literal); })};
    candidate.values = candidate.design;
    candidate.values.resize(circuit_.formulas.variableCount());
    frame_.read(*solver_, candidate.values);
    candidate.state = circuit_.decode(logic::Evaluation(circuit_.formulas, candidate.values));
    return candidate;
}

bool Candidates::addPairs() {
    if (hasPairs_) {
        return false;
    }
    invariants_.addPairs();
    return hasPairs_ = true;
}

bool Candidates::strengthenAgainst(const model::GlobalState& state) {
    if (addPairs()) {
        return true;
    }
    if (trapsLeft_ == 0 || !invariants_.addTrapAgainst(state)) {
        return false;
    }
    --trapsLeft_;
    return true;
}

} // namespace partialmodel::engine
