#include "fsp/no_behaviour.hpp"

#include <fmt/format.h>

namespace partialmodel::fsp {
namespace {

/// Nothing changes along a run, so the temporal operators add nothing.
logic::Formula conditionOf(const model::Temporal& formula, model::PartialModel& model) {
    using Op = model::Temporal::Op;
    logic::Formulas& formulas = model.network.formulas;
    std::vector<logic::Formula> truth;
    for (const model::Temporal::Node& node : formula.nodes) {
        std::vector<logic::Formula> operands;
        for (const std::uint32_t operand : node.operands) {
            operands.push_back(truth[operand]);
        }
        switch (node.op) {
        case Op::Fluent:
        case Op::Actions:
            model.sources.fail(node.where, "the model defines no process, so a formula can speak only of its "
                                           "decisions, as in rigid(A || B)");
        case Op::Rigid:
            truth.push_back(node.condition);
            break;
        case Op::Not:
            truth.push_back(!operands[0]);
            break;
        case Op::And:
            truth.push_back(formulas.all(operands));
            break;
        case Op::Or:
        case Op::WeakUntil:
            truth.push_back(formulas.any(operands));
            break;
        case Op::Implies:
            truth.push_back(formulas.implies(operands[0], operands[1]));
            break;
        case Op::Iff:
            truth.push_back(formulas.same(operands[0], operands[1]));
            break;
        case Op::Next:
        case Op::Always:
        case Op::Eventually:
        case Op::Until:
            truth.push_back(operands.back());
            break;
        }
    }
    return truth.back();
}

} // namespace

void finishWithoutBehaviour(model::PartialModel& model) {
    for (model::Property& property : model.properties) {
        const model::Temporal* formula = property.as<model::Temporal>();
        if (formula == nullptr) {
            model.sources.fail(property.where, "the model defines no process, so nothing can make progress");
        }
        const logic::Formula holds = conditionOf(*formula, model);
        property.claim = model::Consistency{{{holds, fmt::format("{} is false", property.name), property.where}}};
    }
    if (model.properties.empty()) {
        model.properties.push_back({"consistency", model::Consistency()});
    }
}

} // namespace partialmodel::fsp
