#include "api/model_data.hpp"
#include "api/question.hpp"
#include "encode/unrolling.hpp"

#include <partialmodel/cnf.hpp>

#include <algorithm>

namespace partialmodel {
namespace {

using logic::Formula;
using logic::Literal;
using logic::trueLiteral;

/// Defines every node in both directions, so that the decisions fix all other variables and solutions can be counted.
std::vector<Literal> define(const logic::Formulas& formulas, std::span<const Formula> roots,
                            logic::OrderEncoding& decisions, logic::ClauseSink& sink, const Budget& budget) {
    std::vector<Literal> literals(formulas.size(), trueLiteral);
    const auto literalOf = [&](Formula formula) { return (formula.negated() ? -1 : 1) * literals[formula.node()]; };
    for (const Formula node : formulas.cone(roots)) {
        budget.tick(10);
        if (formulas.isAtom(node)) {
            literals[node.node()] = decisions.literal(formulas.atom(node));
        } else if (node != logic::always) {
            const Literal all = literals[node.node()] = sink.newVariable();
            std::vector<Literal> suffices{all};
            for (const Formula operand : formulas.operands(node)) {
                sink.add({-all, literalOf(operand)});
                suffices.push_back(-literalOf(operand));
            }
            sink.add(suffices);
        }
    }
    std::vector<Literal> defined;
    std::ranges::transform(roots, std::back_inserter(defined), literalOf);
    return defined;
}

/// Adds Φ_M to the clauses, and moves them into `cnf`.
void finish(const model::PartialModel& model, logic::OrderEncoding& decisions, logic::ClauseList& list, Cnf& cnf,
            const Budget& budget) {
    const logic::Formulas& formulas = model.network.formulas;
    for (const Literal constraint : define(formulas, model::constraintsOf(model), decisions, list, budget)) {
        list.add({constraint});
    }
    for (logic::VariableId id = 0; id < model.decisions.size(); ++id) {
        const logic::Interval domain = formulas.domains()[id];
        budget.tick(domain.size());
        Cnf::Decision& decision = cnf.decisions.emplace_back(Cnf::Decision{model.decisions[id].name, domain.low});
        for (int value = domain.low; value < domain.high; ++value) {
            decision.above.push_back(decisions.atLeast(id, value + 1));
        }
    }
    cnf.variables = list.variableCount();
    cnf.clauses = std::move(list.clauses);
    std::ranges::replace(cnf.clauses, std::vector<Literal>(), std::vector{-trueLiteral});
}

void nameParts(const model::Network& network, Cnf& cnf) {
    std::ranges::transform(network.actions, std::back_inserter(cnf.actions), &model::Action::label);
    for (const model::Process& process : network.processes) {
        std::vector<std::string>& states = cnf.processes.emplace_back(Cnf::Process{process.name}).states;
        std::ranges::transform(process.states, std::back_inserter(states), &model::LocalState::name);
    }
}

void mapStates(const encode::Circuit& circuit, encode::Frame& frame, Cnf& cnf) {
    for (model::ProcessId id = 0; id < cnf.processes.size(); ++id) {
        std::vector<Literal>& at = cnf.processes[id].at.emplace_back();
        for (model::StateId state = 0; state < cnf.processes[id].states.size(); ++state) {
            at.push_back(frame.equivalent(circuit.at(id, state)));
        }
    }
}

void unroll(api::Question& question, unsigned bound, Cnf& cnf, const Budget& budget) {
    encode::Circuit circuit(question.task, question.scope);
    const Formula bad = circuit.bad();
    logic::ClauseList list;
    encode::Unrolling unrolling(circuit, list, encode::Unrolling::From::Start);
    nameParts(question.task.network(), cnf);
    mapStates(circuit, unrolling.frame(0), cnf);
    for (std::size_t step = 0; step + circuit.stepsAfterBad() < bound; ++step) {
        budget.check();
        mapStates(circuit, unrolling.frame(step + 1), cnf);
        encode::Frame& frame = unrolling.frame(step);
        std::ranges::transform(circuit.fires, std::back_inserter(cnf.takes.emplace_back()),
                               [&](Formula fires) { return frame.equivalent(fires); });
        if (step > 0) {
            frame.require(!circuit.moves, -unrolling.frame(step - 1).implying(circuit.moves));
        }
    }
    if (bound >= circuit.stepsAfterBad()) {
        cnf.violation = unrolling.frame(unrolling.depth()).implying(bad);
    }
    finish(question.model, unrolling.decisions(), list, cnf, budget);
}

/// Φ_M, and as the violation a condition on the design alone.
Cnf withoutRuns(const model::PartialModel& model, const logic::Formulas& formulas, Formula violation,
                const Budget& budget) {
    Cnf cnf;
    logic::ClauseList list;
    logic::OrderEncoding decisions(list, formulas.domains());
    cnf.violation = define(formulas, {&violation, 1}, decisions, list, budget)[0];
    finish(model, decisions, list, cnf, budget);
    return cnf;
}

} // namespace

Design Cnf::design(const std::function<bool(int)>& isTrue) const {
    Design values;
    for (const Decision& decision : decisions) {
        values[decision.name] = decision.lowest + static_cast<int>(std::ranges::count_if(decision.above, isTrue));
    }
    return values;
}

Cnf encodeDesigns(const Model& model, const Control& control) {
    const model::PartialModel& source = model.data().model;
    const Budget budget(control);
    model::Designs designs(source, budget, model::Holder::Either);
    model::requireConsistent(source, designs);
    return withoutRuns(source, source.network.formulas, logic::never, budget);
}

Cnf encodeRuns(const Model& model, const CnfOptions& options, const Control& control) {
    const Budget budget(control);
    api::Question question(model.data().model,
                           {.properties = {options.property},
                            .encoding = options.encoding,
                            .steps = options.steps,
                            .fairness = options.fairness},
                           budget);
    logic::Formulas formulas = question.task.network().formulas;
    if (const std::optional<Formula> failing = question.inconsistency(formulas)) {
        return withoutRuns(question.model, formulas, *failing, budget);
    }
    Cnf cnf;
    unroll(question, options.bound, cnf, budget);
    return cnf;
}

} // namespace partialmodel
