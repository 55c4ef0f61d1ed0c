#include "fsp/members.hpp"

#include "lts/compose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel::fsp {
namespace {

using Unit = std::span<Member>;

/// A product is worth having for exact counts of states only up to this many states and transitions.
constexpr std::size_t smallProductSize = 200'000;

bool ends(const Member& member) {
    return member.process.mustFinish;
}

/// The visible actions of the members that pass a test, ascending.
std::vector<ActionId> alphabetOf(std::span<const Member> members, const Context& context, const auto& passes) {
    std::vector<ActionId> actions;
    for (const Member& member : members) {
        if (passes(member)) {
            std::ranges::copy_if(member.process.alphabet, std::back_inserter(actions),
                                 [&](ActionId action) { return !context.isInternal(action); });
        }
    }
    std::ranges::sort(actions);
    actions.erase(std::unique(actions.begin(), actions.end()), actions.end());
    return actions;
}

bool canFinish(std::span<const Member> members, const Context& context) {
    return std::ranges::any_of(members, ends) &&
           std::ranges::includes(alphabetOf(members, context, ends), alphabetOf(members, context, std::not_fn(ends)));
}

std::vector<Unit> unitsOf(Members& members) {
    std::vector<Unit> units;
    for (auto first = members.begin(); first != members.end();) {
        const auto last = std::find_if(first + 1, members.end(),
                                       [&](const Member& next) { return !next.unit || next.unit != first->unit; });
        units.emplace_back(first, last);
        first = last;
    }
    return units;
}

/// Renumbers by a table that keeps the order of actions.
void renumber(Process& process, const auto& numberOf) {
    std::ranges::transform(process.alphabet, process.alphabet.begin(), numberOf);
    for (model::Transition& transition : process.transitions) {
        transition.action = numberOf(transition.action);
    }
}

Assembly gather(Members members, const Urgency& urgent, Context& context) {
    Assembly result;
    result.network.canFinish = canFinish(members, context);
    std::vector<ActionId>& actions = result.actions;
    for (const Member& member : members) {
        actions.insert(actions.end(), member.process.alphabet.begin(), member.process.alphabet.end());
    }
    std::ranges::sort(actions);
    actions.erase(std::unique(actions.begin(), actions.end()), actions.end());
    for (const ActionId action : actions) {
        context.budget.tick(5);
        result.network.actions.emplace_back(context.describe(action)).urgent = urgent && urgent(action);
    }
    for (Member& member : members) {
        renumber(member.process, [&](ActionId action) {
            context.budget.tick(2);
            return static_cast<ActionId>(std::ranges::lower_bound(actions, action) - actions.begin());
        });
        result.network.processes.push_back(std::move(member.process));
    }
    return result;
}

/// Like any process, a product has one END.
void mergeEnds(Process& process, logic::Formulas& formulas) {
    const auto canEnd = [](const model::LocalState& state) { return state.finished != logic::never; };
    if (std::ranges::count_if(process.states, canEnd) < 2) {
        return;
    }
    const auto end = static_cast<StateId>(process.states.size());
    const auto redirect = [&]<class Way>(std::vector<Way>& ways, StateId Way::*target) {
        for (std::size_t at = ways.size(); at-- > 0;) {
            if (Way ending = ways[at]; ending.*target != model::errorState && canEnd(process.states[ending.*target])) {
                const Formula finished = process.states[std::exchange(ending.*target, end)].finished;
                ways[at].guard = formulas.both(ending.guard, !finished);
                ending.guard = formulas.both(ending.guard, finished);
                ways.push_back(ending);
            }
        }
        std::erase_if(ways, [](const Way& way) { return way.guard == logic::never; });
    };
    redirect(process.starts, &model::Start::state);
    redirect(process.transitions, &model::Transition::to);
    for (model::LocalState& state : process.states) {
        state.finished = logic::never;
    }
    process.states.push_back({"END", logic::always, process.where});
    normalise(process, formulas);
}

Process productOf(const Assembly& assembly, Context& context) {
    const std::vector<Process>& processes = assembly.network.processes;
    Process product = lts::compose(assembly.network, context.formulas, context.everyDesign);
    renumber(product, [&](ActionId action) { return assembly.actions[action]; });
    for (const Process& member : processes) {
        context.absorbed.insert(member.where);
    }
    const bool onlyProperties =
        std::ranges::count(processes, model::Role::Property, &Process::role) == std::ssize(processes);
    product.role = onlyProperties ? model::Role::Property : model::Role::Thread;
    product.name = fmt::format("({}{})", processes.front().name, processes.size() > 1 ? " || ..." : "");
    product.where = processes.front().where;
    mergeEnds(product, context.formulas);
    return product;
}

Process wholeProductOf(const Assembly& assembly, const Name& name, Context& context) {
    try {
        Process product = productOf(assembly, context);
        context.grow(sizeOf(product), name.span);
        return product;
    } catch (const lts::TooLarge& limit) {
        context.evaluator.fail(name.span,
                               fmt::format("{} has to be composed into one process, but {}", name.text, limit.what()));
    }
}

std::optional<Process> smallProductOf(const Assembly& assembly, Context& context) {
    if (!lts::product(assembly.network, context.everyDesign, context.formulas, smallProductSize)) {
        return std::nullopt;
    }
    return productOf(assembly, context);
}

/// Composes the sealed units for which staying apart would show.
///
/// A unit whose product never reaches its END counts as a process without one. That changes a verdict only if others
/// that end have all of its actions. And a product has one END where the members that need not end have many states,
/// which changes only the count of states.
void settle(Members& members, Context& context) {
    const std::vector<Unit> units = unitsOf(members);
    if (units.size() == members.size() || units.size() == 1) {
        return;
    }
    std::unordered_map<ActionId, int> endingUnits;
    for (const Unit unit : units) {
        for (const ActionId action : alphabetOf(unit, context, ends)) {
            ++endingUnits[action];
        }
    }
    Members settled;
    for (const Unit unit : units) {
        std::optional<Process> product;
        if (unit.size() > 1) {
            const auto apart = [&] { return gather({unit.begin(), unit.end()}, nullptr, context); };
            if (std::ranges::all_of(alphabetOf(unit, context, ends), [&](ActionId a) { return endingUnits[a] > 1; })) {
                const Process& first = unit.front().process;
                product =
                    wholeProductOf(apart(), {"the composite that holds " + first.name, spanAt(first.where)}, context);
            } else if (!std::ranges::all_of(unit, ends)) {
                product = smallProductOf(apart(), context);
            }
        }
        if (product) {
            settled.push_back({std::move(*product)});
        } else {
            std::ranges::move(unit, std::back_inserter(settled));
        }
    }
    members = std::move(settled);
}

} // namespace

void seal(Members& members, Context& context) {
    settle(members, context);
    const std::optional<ActionId> unit =
        canFinish(members, context) ? std::optional(context.internalAction("")) : std::nullopt;
    for (Member& member : members) {
        member.unit = unit;
        if (!unit && std::exchange(member.process.mustFinish, false)) {
            for (model::LocalState& state : member.process.states) {
                state.finished = logic::never;
            }
        }
    }
}

Assembly assemble(Members members, const Urgency& urgent, Context& context) {
    settle(members, context);
    return gather(std::move(members), urgent, context);
}

Process compose(Members members, const Urgency& urgent, const Name& name, Context& context) {
    Process product = wholeProductOf(assemble(std::move(members), urgent, context), name, context);
    product.name = name.text;
    product.where = name.span.begin;
    return product;
}

std::optional<bool> wouldSynchronise(const Members& members, const Relation& relation, const Context& context) {
    struct Origin {
        ActionId action;
        const Member* member;
        bool manyActions = false;
        bool manyMembers = false;
    };
    std::unordered_map<std::string, Origin> origins;
    std::optional<bool> result;
    for (const Member& member : members) {
        for (const ActionId action : member.process.alphabet) {
            if (context.isInternal(action)) {
                continue;
            }
            for (std::string& label : relation(context.nameOf(action))) {
                context.budget.tick(20);
                Origin& origin = origins.try_emplace(std::move(label), Origin{action, &member}).first->second;
                origin.manyActions = origin.manyActions || origin.action != action;
                origin.manyMembers = origin.manyMembers || origin.member != &member;
                if (origin.manyActions && origin.manyMembers) {
                    return true;
                }
                result = origin.manyActions ? false : result;
            }
        }
    }
    return result;
}

} // namespace partialmodel::fsp
