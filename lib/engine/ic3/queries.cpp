#include "engine/ic3/queries.hpp"

#include <algorithm>

namespace partialmodel::engine::ic3 {

using logic::Formula;
using logic::Literal;

Queries::Queries(const Context& context, const encode::Circuit& circuit, DesignSet designs, Formula invariant,
                 const Levels& levels)
    : context_(context), circuit_(circuit), designs_(designs), invariant_(invariant), levels_(levels),
      latchOf_(circuit.formulas.variableCount()) {
    for (const encode::Circuit::Latch& latch : circuit.latches) {
        latchOf_[circuit.variableOf(latch.bit)] = &latch;
    }
    rebuild();
}

/// Spent switches and subsumed lemmas slow the solver, so it is replaced from time to time.
void Queries::rebuild() {
    solver_ = makeSolver(context_.task.options().solver, logic::Workload::ManyEasyCalls, context_.space.budget());
    decisions_ = std::make_unique<logic::OrderEncoding>(*solver_, context_.task.network().formulas.domains());
    frame_ = std::make_unique<encode::Frame>(circuit_.formulas, *solver_, *decisions_);
    solver_->add({encode::encodeDesigns(context_.space, designs_, *decisions_, *solver_)});
    for (const Formula rule : {circuit_.stateRules, circuit_.stepRules, invariant_}) {
        frame_->require(rule);
    }
    switches_ = {solver_->newVariable()};
    for (const encode::Circuit::Latch& latch : circuit_.latches) {
        const Literal bit = frame_->equivalent(latch.bit);
        const Literal initial = frame_->equivalent(latch.initial);
        solver_->add({-switches_[0], -bit, initial});
        solver_->add({-switches_[0], bit, -initial});
    }
    temporary_ = 0;
    temporaries_ = 0;
    for (std::size_t level = 1; level < levels_.size(); ++level) {
        for (const Cube& cube : levels_[level]) {
            exclude(cube, level);
        }
    }
}

std::vector<Literal> Queries::assumptionsFor(std::size_t frame) {
    while (switches_.size() <= frame) {
        switches_.push_back(solver_->newVariable());
        solver_->add({-switches_[switches_.size() - 2], switches_.back()});
    }
    std::vector<Literal> assumptions{switches_[frame]};
    if (frame > 0) {
        assumptions.push_back(-switches_[frame - 1]);
    }
    return assumptions;
}

void Queries::exclude(const Cube& cube, std::size_t level) {
    std::vector<Literal> clause{-assumptionsFor(level)[0]};
    for (const Formula literal : cube) {
        clause.push_back(-frame_->equivalent(literal));
    }
    solver_->add(clause);
}

/// Decisions are frozen.
Formula Queries::after(Formula literal) const {
    const encode::Circuit::Latch* latch = latchOf_[circuit_.variableOf(literal)];
    return latch == nullptr ? literal : literal.negated() ? !latch->next : latch->next;
}

logic::Valuation Queries::model() const {
    logic::Valuation values = decisions_->decode([&](Literal literal) { return solver_->value(literal); });
    values.resize(circuit_.formulas.variableCount());
    frame_->read(*solver_, values);
    return values;
}

std::optional<Cube> Queries::find(Formula goal, std::size_t frame) {
    std::vector<Literal> assumptions = assumptionsFor(frame);
    assumptions.push_back(frame_->implying(goal));
    return solver_->solve(assumptions) ? std::optional(lift({goal}).cube) : std::nullopt;
}

bool Queries::neverAtStart(Formula literal) const {
    const encode::Circuit::Latch* latch = latchOf_[circuit_.variableOf(literal)];
    return latch != nullptr && latch->initial == Formula::constant(literal.negated());
}

std::optional<logic::Valuation> Queries::startIn(const Cube& cube) {
    if (std::ranges::any_of(cube, [&](Formula literal) { return neverAtStart(literal); })) {
        return std::nullopt;
    }
    std::vector<Literal> assumptions = assumptionsFor(0);
    for (const Formula literal : cube) {
        assumptions.push_back(frame_->equivalent(literal));
    }
    if (!solver_->solve(assumptions)) {
        return std::nullopt;
    }
    return decisions_->decode([&](Literal literal) { return solver_->value(literal); });
}

bool Queries::canEnter(const Cube& cube, std::size_t frame) {
    if (++temporaries_ >
        context_.tuning().ic3.queriesBeforeRebuild + static_cast<std::size_t>(solver_->variableCount()) / 4) {
        rebuild();
    }
    if (temporary_ != 0) {
        solver_->add({-temporary_});
    }
    temporary_ = solver_->newVariable();
    std::vector<Literal> assumptions = assumptionsFor(frame);
    assumptions.push_back(temporary_);
    std::vector<Literal> outside{-temporary_};
    for (const Formula literal : cube) {
        outside.push_back(-frame_->equivalent(literal));
        assumptions.push_back(frame_->implying(after(literal)));
    }
    solver_->add(outside);
    return solver_->solve(assumptions);
}

Cube Queries::core(const Cube& cube) {
    Cube needed;
    std::ranges::copy_if(cube, std::back_inserter(needed),
                         [&](Formula literal) { return solver_->needed(frame_->implying(after(literal))); });
    return needed;
}

Predecessors Queries::predecessors(const Cube& cube) {
    std::vector<Formula> roots{circuit_.stepRules};
    std::ranges::transform(cube, std::back_inserter(roots), [&](Formula literal) { return after(literal); });
    return lift(std::move(roots));
}

/// Walks down from formulas that the model makes true, and takes just one reason for each false conjunction. The state
/// bits that it meets suffice, so the solver need not be asked.
Predecessors Queries::lift(std::vector<Formula> roots) {
    const logic::Formulas& formulas = circuit_.formulas;
    context_.space.budget().tick(formulas.size());
    const logic::Valuation values = model();
    const logic::Evaluation truth(formulas, values);
    const auto isInput = [&](logic::VariableId variable) {
        return variable >= circuit_.decisionCount() && latchOf_[variable] == nullptr;
    };
    // A node is free if the inputs alone give it its value.
    std::vector<bool> free(formulas.size());
    for (std::uint32_t index = 0; index < free.size(); ++index) {
        const Formula node = Formula::ofNode(index);
        const auto isFree = [&](Formula operand) { return free[operand.node()]; };
        const auto freelyFalse = [&](Formula operand) { return isFree(operand) && !truth(operand); };
        free[index] = formulas.isAtom(node) ? isInput(circuit_.variableOf(node))
                      : truth(node)         ? std::ranges::all_of(formulas.operands(node), isFree)
                                            : std::ranges::any_of(formulas.operands(node), freelyFalse);
    }
    Predecessors result;
    while (!roots.empty()) {
        const Formula node = Formula::ofNode(roots.back().node());
        roots.pop_back();
        if (free[node.node()]) {
            continue;
        }
        free[node.node()] = true;
        const std::span<const Formula> operands = formulas.operands(node);
        if (formulas.isAtom(node)) {
            result.cube.push_back(truth(node) ? node : !node);
        } else if (truth(node)) {
            roots.insert(roots.end(), operands.begin(), operands.end());
        } else {
            roots.push_back(
                std::ranges::min(operands, {}, [&](Formula f) { return std::pair(truth(f), !free[f.node()]); }));
        }
    }
    std::ranges::sort(result.cube);
    for (logic::VariableId variable = 0; variable < values.size(); ++variable) {
        if (isInput(variable) && values[variable] == 1) {
            result.inputs.push_back(variable);
        }
    }
    return result;
}

} // namespace partialmodel::engine::ic3
