#include "engine/program/cycle_search.hpp"

namespace partialmodel::engine {

CycleSearch::CycleSearch(const Context& context, logic::Valuation design)
    : tuning_(context.tuning().programs), needsLoops_(context.task.isLiveness()), design_(std::move(design)),
      product_(context, context.space.only(design_), context.budget().memoryLimit() / tuning_.memoryPerEdges),
      starts_(product_.starts()), shallow_(product_, starts_), shallowStates_(tuning_.statesBreadthFirst), rounds_(1) {
    std::ranges::transform(starts_, std::back_inserter(rounds_[0].pending), &Step::to);
}

std::uint32_t CycleSearch::kindOf(State from, const Step& step) {
    const std::uint32_t kind = product_.kindOf(from, step);
    for (const GraphProduct::Duties& duties : std::span(product_.dutiesByKind()).subspan(marksOfKind_.size())) {
        alwaysRequested_ &= marksOfKind_.emplace_back(GraphProduct::marksOf(duties)).requested;
    }
    return kind;
}

/// With a kind, by the last edge. All that can be interrupted comes before any change.
void CycleSearch::enter(State state, std::optional<std::uint32_t> kind) {
    const std::span<const Step> steps = product_.expand(state, logic::allDesigns);
    if (product_.violating() != logic::noDesigns) {
        badState_ = state;
        return;
    }
    // The search may never come back to a later successor.
    const auto bad = std::ranges::find_if(steps, [&](const Step& step) {
        return order_[step.to] == 0 && product_.violatingOnArrival(step.to) != logic::noDesigns;
    });
    if (bad != steps.end()) {
        badState_ = bad->to;
    }
    if (kind) {
        edges_.pop_back();
    }
    live_.push_back(state);
    order_[state] = live_.size();
    roots_.push_back({order_[state], kind.value_or(0)});
    path_.push_back({state, edges_.size()});
    // The last edge is tried first. Those that move the automaton on come before the others, and old targets, which may
    // close a loop, before new ones.
    for (const bool movesOn : {false, true}) {
        std::for_each(steps.rbegin(), steps.rend(), [&](const Step& step) {
            if ((step.accepting || step.to.automaton != state.automaton) == movesOn) {
                if (const std::uint32_t own = kindOf(state, step);
                    (marksOfKind_[own].requested & rounds_.back().avoided) == 0) {
                    edges_.push_back({step.to, own});
                }
            }
        });
    }
}

void CycleSearch::leave() {
    const Root root = roots_.back();
    const bool isRoot = root.order == order_[path_.back().state];
    path_.pop_back();
    if (!isRoot) {
        return;
    }
    const std::uint64_t unmet = root.inside.requested & ~root.inside.responded;
    const bool mayHideLoop = unmet != 0 && (unmet & alwaysRequested_) == 0;
    if (mayHideLoop) {
        rounds_.push_back(
            {{live_.begin() + root.order - 1, live_.end()}, path_.size(), rounds_.back().avoided | unmet});
    }
    for (; live_.size() >= root.order; live_.pop_back()) {
        order_[live_.back()] = mayHideLoop ? again : done;
    }
    roots_.pop_back();
}

/// Joins the components on the cycle that an edge closes, and says whether the result is a violating loop.
bool CycleSearch::merge(const Edge& edge) {
    Marks marks = marksOfKind_[edge.kind];
    const auto add = [&](Marks more) { marks = {marks.requested | more.requested, marks.responded | more.responded}; };
    for (; roots_.back().order > order_[edge.to]; roots_.pop_back()) {
        add(roots_.back().inside);
        add(marksOfKind_[roots_.back().entering]);
    }
    add(roots_.back().inside);
    roots_.back().inside = marks;
    return (marks.requested & ~marks.responded) == 0;
}

/// Says whether it has entered a state.
bool CycleSearch::advance() {
    if (std::vector<State>& pending = rounds_.back().pending; path_.size() == rounds_.back().depth) {
        if (pending.empty()) {
            rounds_.pop_back();
        } else if (isOpen(pending.back())) {
            enter(pending.back(), std::nullopt);
            return true;
        } else {
            pending.pop_back();
        }
    } else if (edges_.size() == path_.back().firstEdge) {
        leave();
    } else if (const Edge edge = edges_.back(); isOpen(edge.to)) {
        enter(edge.to, edge.kind);
        return true;
    } else {
        edges_.pop_back();
        hasLoop_ = order_[edge.to] != done && merge(edge);
    }
    return false;
}

std::optional<Answer> CycleSearch::proceed(std::size_t states) {
    const auto isAny = [](State, const Step&) { return true; };
    const auto isBad = [&](State, const Step& step) {
        return product_.violatingOnArrival(step.to) != logic::noDesigns;
    };
    hasShallowViolation_ = hasShallowViolation_ || shallow_.proceed(shallowStates_, isAny, isBad, true);
    shallowStates_ = states / tuning_.deepPerShallow;
    if (hasShallowViolation_) {
        return Answer::violated(finiteTrace(shallow_));
    }
    if (shallow_.isExhausted() && !needsLoops_) {
        return Answer{Answer::Kind::Proved};
    }
    while (!badState_ && !hasLoop_ && !rounds_.empty() && states > 0) {
        states -= advance() ? 1 : 0;
    }
    if (badState_) {
        ProductWalk walk = walkTo(*badState_);
        return Answer::violated(finiteTrace(walk));
    }
    if (hasLoop_) {
        return Answer::violated(lasso());
    }
    return rounds_.empty() ? std::optional(Answer{Answer::Kind::Proved}) : std::nullopt;
}

/// A shortest way through the states that have been expanded.
ProductWalk CycleSearch::walkTo(State state) {
    // In the first round, a state that is done leads to no other kind.
    const auto isAllowed = [&](State, const Step& step) {
        return step.to == state ||
               (product_.graph().isExpanded(step.to.node) && (rounds_.size() > 1 || order_[step.to] != done));
    };
    ProductWalk walk(product_, starts_);
    walk.reach(isAllowed, [&](State, const Step& step) { return step.to == state; });
    return walk;
}

Trace CycleSearch::finiteTrace(ProductWalk& walk) {
    Trace trace{design_};
    const bool isBadPrefix = product_.violatingOnArrival(walk.end()) != logic::noDesigns;
    walk.appendTo(trace.run, isBadPrefix);
    product_.expand(walk.end(), logic::allDesigns);
    if (product_.needsFault()) {
        product_.graph().appendFault(trace.run, walk.end().node);
    }
    return trace;
}

Trace CycleSearch::lasso() {
    const Root root = roots_.back();
    const auto isInside = [&](State from, const Step& step) {
        const std::uint32_t kind = kindOf(from, step);
        return order_[step.to] >= root.order && order_[step.to] < again &&
               (marksOfKind_[kind].requested & ~root.inside.responded) == 0;
    };
    const State home = live_[root.order - 1];
    Trace trace{design_};
    walkTo(home).appendTo(trace.run);
    trace.loopStart = trace.run.size();
    std::uint64_t wanted = root.inside.responded;
    for (State at = home; wanted != 0 || at != home;) {
        std::uint64_t gained = 0;
        const auto isGoal = [&](State from, const Step& step) {
            const std::uint32_t kind = kindOf(from, step);
            gained = marksOfKind_[kind].responded & wanted;
            return wanted == 0 ? step.to == home : gained != 0;
        };
        ProductWalk walk(product_, at);
        walk.reach(isInside, isGoal);
        walk.appendTo(trace.run);
        at = walk.end();
        wanted &= ~gained;
    }
    return trace;
}

} // namespace partialmodel::engine
