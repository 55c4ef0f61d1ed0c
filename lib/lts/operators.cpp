#include "lts/operators.hpp"

#include "logic/design_space.hpp"
#include "lts/bisimilar_states.hpp"
#include "lts/view.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace partialmodel::lts {
namespace {

/// The operand as it is in all the designs of `guard`.
struct Case {
    logic::Formula guard;
    Derived view;
};

/// Explores the process again and again. Each guard met narrows the designs in hand to those that agree on it, so a
/// guard that a case does not reach does not split it.
std::vector<Case> casesOf(const model::Process& process, const Labelling& labelOf, logic::Formulas& formulas,
                          const Budget& budget) {
    std::optional<logic::DesignSpace> space;
    std::vector<Case> cases;
    std::vector<logic::DesignSet> regions;
    std::size_t size = 0;
    for (logic::DesignSet left = logic::allDesigns; left != logic::noDesigns;) {
        if (cases.size() == maxCases || size > maxSizeOfCases) {
            throw TooLarge(fmt::format("its decisions split it into more than the limit of {} cases, or of {} states "
                                       "and transitions in all; apply the operator to a part with fewer decisions",
                                       maxCases, maxSizeOfCases));
        }
        logic::DesignSet region = left;
        std::unordered_map<std::uint32_t, bool> settled;
        const auto holds = [&](logic::Formula guard) {
            if (guard == logic::always || guard == logic::never) {
                return guard == logic::always;
            }
            const auto [entry, isNew] = settled.try_emplace(guard.code());
            if (isNew) {
                if (!space) {
                    space.emplace(formulas, std::vector<logic::VariableId>{}, budget);
                }
                const logic::DesignSet inside = space->both(region, space->of(guard));
                entry->second = inside != logic::noDesigns;
                region = entry->second ? inside : region;
            }
            return entry->second;
        };
        cases.push_back({logic::always, inDesign(process, holds, labelOf, budget)});
        regions.push_back(region);
        size += cases.back().view.lts.size() + cases.back().view.lts.edgeCount();
        left = space ? space->minus(left, region) : logic::noDesigns;
    }
    for (std::size_t at = 0; space && at < cases.size(); ++at) {
        cases[at].guard = space->toFormula(regions[at], formulas);
    }
    return cases;
}

Derived applyTo(Operator op, const Lts& lts, const Budget& budget) {
    if (op == Operator::Deterministic) {
        return deterministic(lts, budget);
    }
    return op == Operator::MinimalProcess ? minimalProcess(lts, budget) : minimalComposite(lts, budget);
}

/// Adds a case's result to `whole`, with a start of its own.
void addCase(model::Process& whole, const model::Process& operand, const Case& from, const Derived& result,
             model::ActionId silent) {
    const Lts& lts = result.lts;
    const State error = lts.marked(errorMark).value_or(noState);
    const auto offset = static_cast<model::StateId>(whole.states.size());
    const auto numberOf = [&](State state) {
        return state == error ? model::errorState : offset + withoutError(state, error);
    };
    if (lts.start == error) {
        whole.starts.push_back({offset, from.guard});
        whole.states.push_back({.where = operand.where});
        whole.transitions.push_back({offset, silent, model::errorState, logic::always, operand.where});
        return;
    }
    whole.starts.push_back({numberOf(lts.start), from.guard});
    for (State state = 0; state < lts.size(); ++state) {
        if (state == error) {
            continue;
        }
        const model::StateId origin = from.view.origin[result.origin[state]];
        const model::LocalState& source = operand.states[origin];
        whole.states.push_back({source.name, logic::Formula::constant(lts.has(state, endMark)), source.where});
        for (const Edge& edge : lts.leaving(state)) {
            if (!isMark(edge.label)) {
                const model::ActionId action = edge.label == tau ? silent : edge.label - firstAction;
                const auto like = operand.leaving(origin, action);
                whole.transitions.push_back({numberOf(state), action, numberOf(edge.to), logic::always,
                                             like.empty() ? source.where : like.front().where});
            }
        }
    }
}

} // namespace

model::Process apply(Operator op, const model::Process& process, const Hiding& hiding, logic::Formulas& formulas,
                     const Budget& budget) {
    std::vector<model::ActionId> hidden = hiding.hidden;
    hidden.push_back(hiding.tau);
    std::ranges::sort(hidden);
    const auto isHidden = [&](model::ActionId action) { return std::ranges::binary_search(hidden, action); };

    const auto sameOffer = [](const model::Transition& a, const model::Transition& b) {
        return a.from == b.from && a.action == b.action;
    };
    const bool unchanged = op == Operator::Deterministic &&
                           std::ranges::none_of(process.transitions, isHidden, &model::Transition::action) &&
                           std::ranges::adjacent_find(process.transitions, sameOffer) == process.transitions.end();
    model::Process result = unchanged ? process : outlineOf(process);
    std::erase_if(result.alphabet, isHidden);
    if (unchanged) {
        return result;
    }

    const auto labelOf = [&](model::ActionId action) { return isHidden(action) ? tau : firstAction + action; };
    const std::vector<Case> cases = casesOf(process, labelOf, formulas, budget);
    for (const Case& next : cases) {
        addCase(result, process, next, applyTo(op, next.view.lts, budget), hiding.tau);
    }
    model::normalise(result, formulas);
    result.mustFinish = std::ranges::count(result.states, logic::always, &model::LocalState::finished) != 0;
    // The cases share what they have in common. A result of `deterministic` need not be minimal, and must stay so.
    if (cases.size() > 1 && op != Operator::Deterministic) {
        return merged(result, bisimilarStates(result, budget), formulas);
    }
    return result;
}

} // namespace partialmodel::lts
