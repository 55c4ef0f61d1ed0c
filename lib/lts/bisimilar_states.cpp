#include "lts/bisimilar_states.hpp"

#include "lts/bisimulation.hpp"
#include "lts/view.hpp"
#include "support/hash.hpp"

#include <map>

namespace partialmodel::lts {
namespace {

/// Whether no two states even offer the same, which is so in most processes that people write.
bool offersDiffer(const model::Process& process) {
    IndexTable seen;
    auto next = process.transitions.begin();
    for (model::StateId state = 0; state < process.states.size(); ++state) {
        std::uint64_t hash = process.states[state].finished.code();
        for (auto first = next; next != process.transitions.end() && next->from == state; ++next) {
            if (next == first || next[-1].action != next->action) {
                hash = mix(hash, next->action + std::uint64_t{1});
            }
        }
        if (seen.findOrAdd(hash, state, [](model::StateId) { return true; }) != state) {
            return false;
        }
    }
    return true;
}

} // namespace

std::optional<model::Process> simplified(const model::Process& process, logic::Scope& scope) {
    const auto simple = [&](logic::Formula guard) {
        scope.space().budget().tick();
        return guard == logic::never ? guard : scope.simplify(guard);
    };
    const auto isSettled = [&](logic::Formula guard) { return simple(guard) != guard; };
    if (std::ranges::none_of(process.transitions, isSettled, &model::Transition::guard) &&
        std::ranges::none_of(process.starts, isSettled, &model::Start::guard)) {
        return std::nullopt;
    }
    scope.space().budget().reserveIfLarge(process.transitions.size() * sizeof(model::Transition));
    model::Process result = process;
    const auto simplifyAll = [&](auto& guarded) {
        for (auto& item : guarded) {
            item.guard = simple(item.guard);
        }
        std::erase_if(guarded, [](const auto& item) { return item.guard == logic::never; });
    };
    simplifyAll(result.transitions);
    simplifyAll(result.starts);
    for (model::LocalState& state : result.states) {
        state.finished = simple(state.finished);
    }
    return result;
}

Classes bisimilarStates(const model::Process& process, const Budget& budget) {
    budget.tick(process.states.size());
    if (!process.variables.empty() || offersDiffer(process)) {
        return Classes::discrete(static_cast<State>(process.states.size()));
    }
    Classes classes = strongBisimulation(withGuards(process, {}, budget).lts, budget);
    // ERROR is the last state, and alone in the last class.
    classes.of.pop_back();
    --classes.count;
    return classes;
}

model::Process merged(const model::Process& process, const Classes& classes, logic::Formulas& formulas) {
    model::Process result = outlineOf(process);
    result.starts = mergedStarts(process, classes, formulas);
    for (const model::StateId state : classes.representatives()) {
        result.states.push_back(process.states[state]);
        for (model::Transition transition : process.leaving(state)) {
            transition.from = classes.of[state];
            transition.to = transition.to == model::errorState ? model::errorState : classes.of[transition.to];
            result.transitions.push_back(transition);
        }
    }
    model::normalise(result, formulas);
    return result;
}

std::vector<model::Start> mergedStarts(const model::Process& process, const Classes& classes,
                                       logic::Formulas& formulas) {
    std::map<State, std::vector<logic::Formula>> guards;
    for (const model::Start& start : process.starts) {
        guards[classes.of[start.state]].push_back(start.guard);
    }
    std::vector<model::Start> starts;
    starts.reserve(guards.size());
    for (const auto& [state, cases] : guards) {
        starts.push_back({state, guards.size() == 1 ? logic::always : formulas.any(cases)});
    }
    return starts;
}

model::Process outlineOf(const model::Process& process) {
    return {.name = process.name,
            .role = process.role,
            .alphabet = process.alphabet,
            .starts = {},
            .mustFinish = process.mustFinish,
            .where = process.where};
}

} // namespace partialmodel::lts
