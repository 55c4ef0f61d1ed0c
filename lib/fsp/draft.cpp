#include "fsp/draft.hpp"
#include "logic/reachability.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::fsp {
namespace {

using logic::DesignSet;
using model::errorState;

/// Whether some values of the decisions let a process reach an END.
bool reachesEnd(const Process& process, Context& context) {
    if (std::ranges::all_of(process.states, [](const auto& state) { return state.finished == logic::never; })) {
        return false;
    }
    logic::DesignSpace& space = context.space;
    std::vector<DesignSet> reached(process.states.size(), logic::noDesigns);
    logic::Reachability flow(space, reached, logic::byArrival());
    const auto reach = [&](StateId state, DesignSet designs) {
        if (state != errorState && !space.includes(reached[state], designs)) {
            flow.reach(state, designs);
        }
    };
    for (const model::Start& start : process.starts) {
        reach(start.state, space.of(start.guard));
    }
    bool ends = false;
    flow.run([&](StateId state, DesignSet designs) {
        if (space.both(designs, space.of(process.states[state].finished)) != logic::noDesigns) {
            ends = true;
            flow.stop();
            return;
        }
        for (const model::Transition& transition : process.leaving(state)) {
            reach(transition.to, space.both(designs, space.of(transition.guard)));
        }
    });
    return ends;
}

} // namespace

Draft::Draft(Context& context)
    : context_(context), longPaths_(
                             context.formulas, [this](StateId state) { return arcsOf(state); }, context.budget) {}

std::vector<logic::PathConditions::Arc> Draft::arcsOf(StateId state) {
    std::vector<logic::PathConditions::Arc> arcs;
    for (const model::Start& jump : isPlain(state) ? std::span<const model::Start>() : jumps_[state]) {
        if (context_.possible(jump.guard)) {
            arcs.push_back({jump.state, jump.guard});
        }
    }
    return arcs;
}

StateId Draft::addState(std::string name, Span where, Formula finished) {
    if (draft_.states.size() >= maxProcessStates) {
        context_.evaluator.fail(where,
                                fmt::format("this process has more than the limit of {} states", maxProcessStates));
    }
    context_.grow(1, where);
    draft_.states.push_back({std::move(name), finished, where.begin});
    jumps_.emplace_back();
    return static_cast<StateId>(jumps_.size() - 1);
}

void Draft::addTransition(const model::Transition& transition) {
    context_.grow(1, spanAt(transition.where));
    draft_.transitions.push_back(transition);
}

void Draft::addJump(StateId from, StateId to, Formula guard) {
    if (guard != logic::never) {
        jumps_[from].push_back({to, guard});
    }
}

StateId Draft::insert(const Process& process, StateId next, Span where) {
    const StateId entry = addState(process.name, where);
    const StateId first = entry + 1;
    for (const model::LocalState& state : process.states) {
        addJump(addState(state.name, spanAt(state.where)), next, state.finished);
    }
    for (const model::Start& start : process.starts) {
        addJump(entry, first + start.state, start.guard);
    }
    for (model::Transition transition : process.transitions) {
        transition.from += first;
        transition.to += transition.to == errorState ? 0 : first;
        addTransition(transition);
    }
    return entry;
}

/// Points each unguarded jump at the end of its chain. A cycle of them becomes a state without moves.
void Draft::shortenChains() {
    enum class Mark : std::uint8_t { New, OnPath, Done };
    std::vector<Mark> marks(jumps_.size());
    const auto isAlias = [&](StateId state) { return !isPlain(state) && jumps_[state].front().guard == logic::always; };
    std::vector<StateId> path;
    for (StateId first = 0; first < jumps_.size(); ++first) {
        context_.budget.tick();
        StateId end = first;
        for (; isAlias(end) && marks[end] == Mark::New; end = jumps_[end].front().state) {
            marks[end] = Mark::OnPath;
            path.push_back(end);
        }
        if (isAlias(end) && marks[end] == Mark::OnPath) {
            warnOfCycle(end);
            jumps_[end].clear();
        } else if (isAlias(end)) {
            end = jumps_[end].front().state;
        }
        for (const StateId state : path) {
            marks[state] = Mark::Done;
            if (state != end) {
                jumps_[state] = {{end}};
            }
        }
        path.clear();
    }
}

/// Where a state's jumps end, for every value of the decisions.
const Draft::Ways& Draft::landings(StateId entry) {
    if (!isPlain(entry) && jumps_[entry].front().guard == logic::always) {
        if (isPlain(jumps_[entry].front().state)) {
            return jumps_[entry];
        }
        entry = jumps_[entry].front().state;
    }
    const auto [known, fresh] = landings_.try_emplace(entry);
    if (fresh) {
        const auto paths = context_.asFirstRelease ? std::nullopt : longPaths_.from(entry);
        known->second = paths ? waysAlong(*paths, entry) : followGuardedJumps(entry);
    }
    return known->second;
}

Draft::Ways Draft::followGuardedJumps(StateId entry) {
    logic::DesignSpace& space = context_.space;
    std::map<StateId, DesignSet> reached{{entry, logic::allDesigns}};
    logic::Reachability flow(space, reached, logic::byArrival());
    flow.revisit(entry);
    flow.run([&](StateId state, DesignSet there) {
        for (const model::Start& jump : isPlain(state) ? std::span<const model::Start>() : jumps_[state]) {
            const DesignSet designs = space.both(there, space.of(jump.guard));
            if (!space.includes(reached[jump.state], designs)) {
                flow.reach(jump.state, designs);
            }
        }
    });
    Ways ways;
    DesignSet circling = logic::allDesigns;
    for (auto [state, designs] : reached) {
        for (const model::Start& jump : isPlain(state) ? Ways() : jumps_[state]) {
            designs = space.minus(designs, space.of(jump.guard));
        }
        if (designs != logic::noDesigns) {
            circling = space.minus(circling, designs);
            ways.push_back({state, space.toFormula(designs, context_.formulas)});
        }
    }
    if (circling != logic::noDesigns) {
        warnOfCycle(entry);
        ways.push_back({entry, space.toFormula(circling, context_.formulas)});
    }
    return ways;
}

Draft::Ways Draft::waysAlong(const logic::PathConditions::Paths& paths, StateId entry) {
    Ways ways;
    for (const auto& [state, reaching] : paths.reaching) {
        std::vector<Formula> guards;
        for (const logic::PathConditions::Arc& arc : arcsOf(state)) {
            guards.push_back(arc.guard);
        }
        if (const Formula stays = !context_.formulas.any(guards); context_.possible(stays)) {
            ways.push_back({state, context_.formulas.both(reaching, stays)});
        }
    }
    if (paths.cycling != logic::never) {
        warnOfCycle(entry);
        ways.push_back({entry, paths.cycling});
    }
    return ways;
}

void Draft::warnOfCycle(StateId state) {
    const model::LocalState& local = draft_.states[state];
    context_.evaluator.warn(spanAt(local.where),
                            fmt::format("{} can lead round a cycle without an action; it is then STOP", local.name));
}

Process Draft::finish(StateId start, Span where) {
    normalise(draft_, context_.formulas);
    shortenChains();
    Process result{.starts = {}, .where = where.begin};
    std::vector<StateId> order;
    std::vector<StateId> numbers(jumps_.size(), errorState);
    const auto land = [&](StateId target, const auto& visit) {
        const model::Start direct{target};
        for (const model::Start& way : isPlain(target) ? std::span(&direct, 1) : std::span(landings(target))) {
            if (way.state != errorState && numbers[way.state] == errorState) {
                numbers[way.state] = static_cast<StateId>(order.size());
                order.push_back(way.state);
                result.states.push_back(draft_.states[way.state]);
            }
            visit(way.state == errorState ? errorState : numbers[way.state], way.guard);
        }
    };
    land(start, [&](StateId state, Formula guard) { result.starts.push_back({state, guard}); });
    for (StateId from = 0; from < order.size(); ++from) {
        for (const model::Transition& transition : draft_.leaving(order[from])) {
            context_.budget.tick(2);
            land(transition.to, [&](StateId to, Formula guard) {
                const Formula both = context_.formulas.both(transition.guard, guard);
                context_.grow(guard == logic::always ? 0 : 1, where);
                // Some design takes each way. Asking again would build the diagrams that a long path avoids.
                const bool isPossible = (transition.guard == logic::always) || context_.possible(both);
                result.transitions.push_back(
                    {from, transition.action, to, isPossible ? both : logic::never, transition.where});
            });
        }
    }
    // As in LTSA, a process that starts in ERROR gets there by one tau.
    if (const auto failing = std::ranges::find(result.starts, errorState, &model::Start::state);
        failing != result.starts.end()) {
        failing->state = static_cast<StateId>(result.states.size());
        result.states.push_back({"ERROR", logic::never, where.begin});
        result.transitions.push_back({failing->state, context_.internalAction("tau"), errorState, {}, where.begin});
    }
    normalise(result, context_.formulas);
    result.mustFinish = reachesEnd(result, context_);
    return result;
}

} // namespace partialmodel::fsp
