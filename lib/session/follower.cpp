#include "session/follower.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::session {
namespace {

bool isInternalAction(const model::Action& action) {
    return action.visibility == model::Visibility::Internal;
}

bool isHiddenStep(const Counterexample& run, std::size_t step) {
    return std::ranges::binary_search(run.hidden, step);
}

} // namespace

using logic::DesignSet;

Follower::Follower(const model::Network& network, model::Designs& designs, Hidden hidden)
    : network_(network), designs_(designs), space_(designs.space), hidden_(hidden), scope_(space_, designs.all),
      interpreter_(network, scope_) {}

Follower::Frontier Follower::successors(const Frontier& from, const Filter& isWanted) {
    Frontier next;
    for (const auto& [state, designs] : from) {
        const auto steps = state.empty() ? std::span<const model::Interpreter::Successor>()
                                         : interpreter_.expand(state.data(), designs);
        space_.budget().tick(30 + 10 * steps.size());
        for (std::size_t index = 0; index < steps.size(); ++index) {
            if (isWanted(network_.actions[steps[index].action])) {
                const model::Word* target = interpreter_.target(index);
                DesignSet& there = next[steps[index].failing ? State() : State(target, target + interpreter_.words())];
                there = space_.either(there, steps[index].designs);
            }
        }
    }
    return next;
}

Follower::Frontier Follower::absorb(Frontier& known, const Frontier& more) {
    Frontier fresh;
    for (const auto& [state, designs] : more) {
        DesignSet& there = known[state];
        if (const DesignSet added = space_.minus(designs, there); added != logic::noDesigns) {
            fresh.emplace(state, added);
            there = space_.either(there, added);
        }
    }
    return fresh;
}

Follower::Frontier Follower::closed(Frontier frontier) {
    for (Frontier fresh = hidden_ == Hidden::Free ? frontier : Frontier(); !fresh.empty();) {
        fresh = absorb(frontier, successors(fresh, isInternalAction));
    }
    return frontier;
}

Follower::Frontier Follower::after(const Frontier& from, const Counterexample& run, std::size_t step) {
    const bool isHidden = isHiddenStep(run, step);
    if (isHidden && hidden_ == Hidden::Free) {
        return from;
    }
    const std::string& name = step < run.trace.size() ? run.trace[step] : (*run.loop)[step - run.trace.size()];
    return closed(successors(from, [&](const model::Action& action) {
        return isInternalAction(action) == isHidden && action.nameInRuns() == name;
    }));
}

Follower::Frontier Follower::afterLoop(Frontier frontier, const Counterexample& run) {
    bool moves = hidden_ == Hidden::AsGiven;
    for (std::size_t step = run.trace.size(); step < run.trace.size() + run.loop->size(); ++step) {
        frontier = after(frontier, run, step);
        moves = moves || !isHiddenStep(run, step);
    }
    return moves ? frontier : successors(frontier, isInternalAction);
}

/// The rounds of the loop make a graph. A design repeats it for ever if it can stay in that graph.
DesignSet Follower::repeating(const Frontier& start, const Counterexample& run) {
    Frontier alive = start;
    for (Frontier fresh = start; !fresh.empty();) {
        fresh = absorb(alive, afterLoop(std::move(fresh), run));
    }
    std::map<State, Frontier> rounds;
    for (const auto& entry : alive) {
        rounds.emplace(entry.first, afterLoop(closed({entry}), run));
    }
    for (bool shrank = true; std::exchange(shrank, false);) {
        for (auto& [state, designs] : alive) {
            DesignSet goingOn = logic::noDesigns;
            for (const auto& [target, when] : rounds.at(state)) {
                space_.budget().tick(30);
                const auto there = alive.find(target);
                goingOn = there == alive.end() ? goingOn : space_.either(goingOn, space_.both(when, there->second));
            }
            goingOn = space_.both(goingOn, designs);
            shrank = std::exchange(designs, goingOn) != goingOn || shrank;
        }
    }
    return anywhere(alive);
}

DesignSet Follower::anywhere(const Frontier& frontier) {
    DesignSet designs = logic::noDesigns;
    for (const auto& entry : frontier) {
        designs = space_.either(designs, entry.second);
    }
    return designs;
}

DesignSet Follower::deadlocked(const Frontier& frontier) {
    DesignSet stuck = logic::noDesigns;
    for (const auto& entry : frontier) {
        if (!entry.first.empty()) {
            const DesignSet moving = anywhere(successors({entry}, [](const model::Action&) { return true; }));
            stuck = space_.either(
                stuck, space_.minus(space_.minus(entry.second, moving), interpreter_.finished(entry.first.data())));
        }
    }
    return stuck;
}

Follower::Outcome Follower::follow(const Counterexample& run) {
    Frontier frontier;
    interpreter_.forEachStart(logic::allDesigns, [&](const model::Word* state, DesignSet designs) {
        absorb(frontier, {{State(state, state + interpreter_.words()), designs}});
    });
    frontier = closed(std::move(frontier));
    Frontier atLoop;
    DesignSet left = logic::allDesigns;
    for (std::size_t step = 0; step < run.trace.size() + (run.loop ? run.loop->size() : 0); ++step) {
        if (step == run.trace.size()) {
            atLoop = frontier;
        }
        frontier = after(frontier, run, step);
        if (const DesignSet before = std::exchange(left, anywhere(frontier)); left != before && !designs_.meets(left)) {
            return {.blockedAt = step};
        }
    }
    const DesignSet steps = atLoop.empty() ? left : repeating(atLoop, run);
    const DesignSet whole = run.ending == Counterexample::Ending::Deadlock ? deadlocked(frontier)
                            : run.ending == Counterexample::Ending::Error  ? frontier[State()]
                                                                           : steps;
    return {space_.both(steps, designs_.all), space_.both(whole, designs_.all)};
}

} // namespace partialmodel::session
