#include "engine/program/cycle_search.hpp"

namespace partialmodel::engine {

bool CycleSearch::applies(const Task& task) {
    const std::size_t threads = task.isFairToThreads() ? task.plainNetwork().processes.size() : 0;
    return task.fairness() != Fairness::Choice && task.violation()->premises.size() + threads < 64;
}

CycleSearch::CycleSearch(const Context& context, logic::Valuation design)
    : task_(context.task), design_(std::move(design)), scope_(context.space, context.space.only(design_)),
      product_(task_, scope_, nullptr, task_.options().reduce), conditions_(task_, product_, context.space),
      store_(product_.words()) {
    product_.forEachStart(logic::allDesigns, [&](const Word* state, DesignSet) { store_.add(state); });
    order_.resize(1);
    enter(0, {});
}

std::span<const Product::Step> CycleSearch::expand(std::uint32_t state) {
    const std::span<const Product::Step> steps = product_.expand(store_[state], logic::allDesigns);
    if (task_.isFairToThreads()) {
        conditions_.readState();
    }
    return steps;
}

CycleSearch::Marks CycleSearch::marksOf(const Product::Step& step) const {
    Marks marks{accepts, step.accepting && task_.isLiveness() ? accepts : 0};
    for (std::size_t pair = 0; pair < conditions_.size(); ++pair) {
        marks.requested |= conditions_.requests(pair, step) != logic::noDesigns ? std::uint64_t{1} << pair : 0;
        marks.responded |= conditions_.responds(pair, step) != logic::noDesigns ? std::uint64_t{1} << pair : 0;
    }
    return marks;
}

/// Returns false if a run ends badly there. Only the expansion can be interrupted, and it comes before any change.
bool CycleSearch::enter(std::uint32_t state, Marks marks) {
    const std::span<const Product::Step> steps = expand(state);
    if (product_.badStop() != logic::noDesigns ||
        std::ranges::count(steps, Product::Step::Kind::Violating, &Product::Step::kind) > 0) {
        badState_ = state;
        return false;
    }
    live_.push_back(state);
    order_[state] = live_.size();
    roots_.push_back({order_[state], {}, marks});
    if (!path_.empty()) {
        edges_.pop_back();
    }
    path_.emplace_back(state, edges_.size());
    hashes_.clear();
    for (std::size_t index = 0; index < steps.size(); ++index) {
        store_.prefetch(hashes_.emplace_back(store_.hash(product_.target(index))));
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (steps[index].kind == Product::Step::Kind::Inner) {
            edges_.push_back({store_.add(product_.target(index), hashes_[index]).index, marksOf(steps[index])});
        }
    }
    order_.resize(store_.size());
    return true;
}

void CycleSearch::leave() {
    if (const Root root = roots_.back(); root.order == order_[path_.back().first]) {
        const bool onlySomeRequest = task_.fairness() == Fairness::Strong ||
                                     std::ranges::any_of(task_.violation()->premises, [](const ltl::Premise& premise) {
                                         return premise.settles.has_value();
                                     });
        mayHideLoop_ = mayHideLoop_ || (onlySomeRequest && (root.inside.responded & accepts) != 0);
        for (; live_.size() >= root.order; live_.pop_back()) {
            order_[live_.back()] = done;
        }
        roots_.pop_back();
    }
    path_.pop_back();
}

/// Joins the components on the cycle that an edge closes, and says whether the result is a violating loop.
bool CycleSearch::merge(const Edge& edge) {
    Marks marks = edge.marks;
    const auto add = [&](Marks more) { marks = {marks.requested | more.requested, marks.responded | more.responded}; };
    for (; roots_.back().order > order_[edge.to]; roots_.pop_back()) {
        add(roots_.back().inside);
        add(roots_.back().entering);
    }
    add(roots_.back().inside);
    roots_.back().inside = marks;
    return (marks.requested & ~marks.responded) == 0;
}

std::optional<Answer> CycleSearch::proceed(std::size_t states) {
    while (!badState_ && !hasLoop_ && !path_.empty() && states > 0) {
        if (edges_.size() == path_.back().second) {
            leave();
        } else if (const Edge edge = edges_.back(); order_[edge.to] == 0) {
            enter(edge.to, edge.marks);
            --states;
        } else {
            edges_.pop_back();
            hasLoop_ = order_[edge.to] != done && merge(edge);
        }
    }
    if (badState_ || hasLoop_) {
        return Answer::violated(badState_ ? finiteTrace(*badState_) : lasso());
    }
    return path_.empty() ? std::optional(mayHideLoop_ ? Answer() : Answer{Answer::Kind::Proved}) : std::nullopt;
}

/// Adds a shortest path through visited states, whose last step is a goal. Returns where it ends.
std::uint32_t CycleSearch::walk(std::uint32_t from, const StepTest& isAllowed, const StepTest& isGoal,
                                model::Run& run) {
    using Link = std::pair<std::uint32_t, std::uint32_t>;
    std::unordered_map<std::uint32_t, Link> cameBy{{from, {}}};
    for (std::deque queue{from}; !queue.empty(); queue.pop_front()) {
        const std::span<const Product::Step> steps = expand(queue.front());
        for (std::uint32_t index = 0; index < steps.size(); ++index) {
            if (steps[index].kind != Product::Step::Kind::Inner) {
                continue;
            }
            const std::uint32_t to = store_.add(product_.target(index)).index;
            order_.resize(store_.size());
            if (isAllowed(steps[index], to) && isGoal(steps[index], to)) {
                std::vector<Link> links{{queue.front(), index}};
                while (links.back().first != from) {
                    links.push_back(cameBy[links.back().first]);
                }
                for (auto link = links.rbegin(); link != links.rend(); ++link) {
                    expand(link->first);
                    product_.appendTo(run, store_[link->first], link->second);
                }
                return to;
            }
            if (order_[to] != 0 && isAllowed(steps[index], to) && cameBy.try_emplace(to, queue.front(), index).second) {
                queue.push_back(to);
            }
        }
    }
    throw std::logic_error("a path of the search is lost");
}

Trace CycleSearch::traceTo(std::uint32_t state) {
    Trace trace{design_};
    if (state != 0) {
        walk(
            0, [&](const Product::Step&, std::uint32_t to) { return order_[to] != done; },
            [&](const Product::Step&, std::uint32_t to) { return to == state; }, trace.run);
    }
    return trace;
}

Trace CycleSearch::finiteTrace(std::uint32_t state) {
    Trace trace = traceTo(state);
    const std::span<const Product::Step> steps = expand(state);
    if (product_.badStop() == logic::noDesigns) {
        const auto last = std::ranges::find(steps, Product::Step::Kind::Violating, &Product::Step::kind);
        product_.appendTo(trace.run, store_[state], last - steps.begin());
    }
    return trace;
}

Trace CycleSearch::lasso() {
    const Root root = roots_.back();
    const auto isInside = [&](const Product::Step& step, std::uint32_t to) {
        return order_[to] >= root.order && order_[to] != done &&
               (marksOf(step).requested & ~root.inside.responded) == 0;
    };
    const std::uint32_t home = live_[root.order - 1];
    Trace trace = traceTo(home);
    trace.loopStart = trace.run.size();
    std::uint64_t wanted = root.inside.responded;
    for (std::uint32_t at = home; wanted != 0 || at != home;) {
        std::uint64_t gained = 0;
        const auto isGoal = [&](const Product::Step& step, std::uint32_t to) {
            gained = marksOf(step).responded & wanted;
            return wanted == 0 ? to == home : gained != 0;
        };
        at = walk(at, isInside, isGoal, trace.run);
        wanted &= ~gained;
    }
    return trace;
}

} // namespace partialmodel::engine
