#include "fsp/operators.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::fsp {
namespace {

/// The state from which `P = ERROR` takes its one step.
bool isErrorStart(const Process& process, StateId state) {
    return process.states[state].name == "ERROR";
}

} // namespace

void requireDeterministic(const Process& process, Context& context) {
    const model::Transition* previous = nullptr;
    Formula earlier = logic::never;
    for (const model::Transition& transition : process.transitions) {
        const bool repeats =
            previous != nullptr && previous->from == transition.from && previous->action == transition.action;
        earlier = repeats ? context.formulas.either(earlier, previous->guard) : logic::never;
        previous = &transition;
        const bool hidden = context.isInternal(transition.action) && !isErrorStart(process, transition.from);
        if (hidden || repeats) {
            context.conditions.forbid(hidden ? transition.guard : context.formulas.both(earlier, transition.guard),
                                      fmt::format("the property {} must be deterministic, but {} '{}' here",
                                                  process.name, hidden ? "hides" : "has two ways to take",
                                                  context.nameOf(transition.action)),
                                      spanAt(transition.where));
        }
    }
}

void makeProperty(Process& process, Context& context) {
    context.grow(process.states.size() * process.alphabet.size(), spanAt(process.where));
    std::vector<model::Transition> transitions;
    transitions.reserve(process.states.size() * process.alphabet.size());
    auto next = process.transitions.begin();
    for (StateId state = 0; state < process.states.size(); ++state) {
        context.budget.tick(2 * process.alphabet.size());
        process.states[state].finished = logic::never;
        const bool completed = !isErrorStart(process, state);
        for (const ActionId action : process.alphabet) {
            Formula lacking = logic::always;
            for (; next != process.transitions.end() && next->from == state && next->action == action; ++next) {
                lacking = context.formulas.both(lacking, !next->guard);
                transitions.push_back(*next);
            }
            if (completed && !context.isInternal(action) && context.possible(lacking)) {
                transitions.push_back({state, action, model::errorState, lacking, process.states[state].where});
            }
        }
    }
    process.transitions = std::move(transitions);
    normalise(process, context.formulas);
    process.role = model::Role::Property;
    process.mustFinish = false;
}

void reduce(Process& process, lts::Operator op, Context& context) {
    context.absorbed.insert(process.where);
    lts::Hiding hiding{.tau = context.internalAction("tau")};
    std::ranges::copy_if(process.alphabet, std::back_inserter(hiding.hidden),
                         [&](ActionId action) { return context.isInternal(action); });
    try {
        Process reduced = lts::apply(op, process, hiding, context.formulas, context.budget);
        reduced.name = std::move(process.name);
        reduced.role = process.role;
        reduced.where = process.where;
        process = std::move(reduced);
    } catch (const lts::TooLarge& limit) {
        context.evaluator.fail(spanAt(process.where), fmt::format("cannot reduce {}: {}", process.name, limit.what()));
    }
}

} // namespace partialmodel::fsp
