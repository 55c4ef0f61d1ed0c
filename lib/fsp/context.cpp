#include "fsp/context.hpp"

#include "syntax/decision_table.hpp"

#include <fmt/format.h>

namespace partialmodel::fsp {

Context::Context(syntax::Evaluator& values, syntax::Conditions& guards, std::vector<logic::VariableId> order)
    : evaluator(values), conditions(guards), formulas(values.model().network.formulas), budget(values.budget()),
      space(formulas, std::move(order), budget) {}

ActionId Context::action(const std::string& label, Span where) {
    budget.tick(10);
    const auto [entry, fresh] = visible_.try_emplace(label, actions_.size());
    if (fresh) {
        if (visible_.size() > maxLabels) {
            evaluator.fail(where, fmt::format("the model has more than the limit of {} action labels", maxLabels));
        }
        if (label.size() > syntax::maxLabelLength) {
            evaluator.fail(where, fmt::format("a label grows past the limit of {} bytes", syntax::maxLabelLength));
        }
        actions_.push_back({label});
    }
    return entry->second;
}

std::optional<ActionId> Context::findAction(const std::string& label) const {
    const auto found = visible_.find(label);
    return found == visible_.end() ? std::nullopt : std::optional(found->second);
}

ActionId Context::internalAction(std::string formerly) {
    actions_.push_back({std::move(formerly), model::Visibility::Internal});
    return static_cast<ActionId>(actions_.size() - 1);
}

bool Context::possible(Formula formula) {
    return formula == logic::always || formulas.isAtom(formula) || space.of(formula) != logic::noDesigns;
}

void Context::forEachArm(const Body& conditional, const Scope& scope, Formula given,
                         const std::function<void(const Body*, Formula)>& visit) {
    Formula rest = logic::always;
    for (const Arm& arm : conditional.arms) {
        const Formula holds =
            arm.condition ? conditions.truth(*arm.condition, scope, formulas.both(given, rest)) : logic::always;
        if (const Formula guard = formulas.both(rest, holds); possible(formulas.both(given, guard))) {
            visit(&arm.body, guard);
        }
        rest = formulas.both(rest, !holds);
        if (!possible(formulas.both(given, rest))) {
            return;
        }
    }
    visit(nullptr, rest);
}

Formula Context::guardOf(const Branch& branch, const Scope& scope, Formula given) {
    const Formula holds = branch.guard ? conditions.truth(*branch.guard, scope, given) : logic::always;
    if (holds == logic::always) {
        return holds;
    }
    const Formula guard = formulas.both(given, holds);
    return possible(guard) ? guard : logic::never;
}

Formula Context::keepsMaybe(const std::string& name, Span where) {
    if (maybes->areDeclared) {
        return formulas.equals(conditions.findDecision(name).value(), 1);
    }
    if (maybes->names.insert(name).second) {
        maybes->decisions.push_back({.name = name, .where = where.begin});
    }
    if (maybes->decisions.size() > syntax::maxDecisions) {
        evaluator.fail(where, fmt::format("the model has more than the limit of {} decisions", syntax::maxDecisions));
    }
    return logic::always;
}

void Context::grow(std::size_t size, Span where) {
    budget.tick(size);
    size_ += size;
    // So much is allocated at once that the budget's own look at the memory would come too late. Sorting needs a copy.
    if (size_ <= maxNetworkSize) {
        budget.reserveIfLarge(2 * size * sizeof(model::Transition));
    }
    if (size_ > maxNetworkSize) {
        evaluator.fail(where, fmt::format("the processes have more than the limit of {} states and transitions in all",
                                          maxNetworkSize));
    }
}

} // namespace partialmodel::fsp
