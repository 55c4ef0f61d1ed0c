#include "engine/explicit/loops.hpp"

#include "engine/explicit/loop_conditions.hpp"
#include "lts/components.hpp"

#include <numeric>
#include <set>

namespace partialmodel::engine {
namespace {

using logic::noDesigns;
using model::Progress;
using Kind = Product::Step::Kind;

/// A design's components lie within those of the graph of all designs. Within each of those, sets of designs flow
/// forward and back from a pivot, and where they meet is the pivot's component, for all designs at once.
///
/// Where a component has a request without its response, the requesting steps are taken out, and what is left is
/// examined again (Emerson and Lei, 1987).
class LoopFinder {
public:
    using State = std::uint32_t;

    LoopFinder(const Task& task, Exploration& search, logic::DesignSpace& space, DesignSet designs)
        : task_(task), search_(search), space_(space), open_(designs),
          onlyTerminal_(task.fairness() == Fairness::Choice), conditions_(task, search.product(), space),
          happens_(task.network().actions.size()) {
        buildGraph();
    }

    std::vector<BadLoop> run(bool wantsAll) {
        // Later states first: they are likelier to be terminal, and so to dispose of many others.
        for (auto pivot = static_cast<State>(remaining_.size()); pivot-- > 0 && open_ != noDesigns;) {
            const auto isCandidate = [&](const Edge& edge) {
                return isInternal(pivot, edge) && (task_.progress() != nullptr || edge.label != 0);
            };
            while (space_.both(remaining_[pivot], open_) != noDesigns &&
                   std::ranges::any_of(edges(forward_, pivot), isCandidate)) {
                examine(pivot, space_.both(remaining_[pivot], open_));
                if (!wantsAll && !found_.empty()) {
                    return found_;
                }
            }
        }
        return found_;
    }

    /// After a run on one design has stopped at a component: a loop from its pivot that accepts, and that responds to
    /// all that the component does.
    model::Run tour(State pivot, DesignSet design) {
        std::set<std::size_t> wanted;
        for (const std::optional<std::size_t> edge : responses_) {
            if (edge) {
                wanted.insert(*edge);
            }
        }
        model::Run run;
        for (State at = pivot; !wanted.empty() || at != pivot;) {
            const auto isGoal = [&](std::size_t edge) {
                return wanted.empty() ? forward_.edges[edge].to == pivot : wanted.contains(edge);
            };
            for (const std::size_t edge : shortestPath(at, isGoal)) {
                append(run, at, edge, design);
                wanted.erase(edge);
                at = forward_.edges[edge].to;
            }
        }
        return run;
    }

private:
    static constexpr State outside = ~State{0};
    struct Edge {
        State to;
        /// For progress the action, else whether it accepts. In the backward graph, its place among its source's edges.
        std::uint32_t label;
        DesignSet designs;
    };
    struct Graph {
        std::vector<std::size_t> first{0};
        std::vector<Edge> edges;
    };
    /// The designs in which each state has been reached from the pivot, or reaches it.
    struct Flow {
        std::vector<DesignSet> designs;
        std::vector<State> touched;
    };

    static std::span<const Edge> edges(const Graph& graph, State state) {
        return {graph.edges.data() + graph.first[state], graph.edges.data() + graph.first[state + 1]};
    }
    bool isInternal(State from, const Edge& edge) const {
        return edge.to != outside && component_[edge.to] == component_[from];
    }

    DesignSet member(State state) {
        return state == outside ? noDesigns : space_.both(ahead_.designs[state], behind_.designs[state]);
    }
    /// The designs in which an edge lies inside the pivot's component.
    DesignSet staying(State from, const Edge& edge) {
        return space_.both(space_.both(member(from), edge.designs), member(edge.to));
    }
    /// In the order of the state's edges.
    std::span<const Product::Step> stepsOf(State state) {
        return search_.product().expand(search_.store()[state], space_.both(search_.reached(state), given_));
    }

    /// The edges of a shortest path inside the component that ends in a goal.
    std::vector<std::size_t> shortestPath(State start, const std::function<bool(std::size_t)>& isGoal) {
        std::unordered_map<State, std::pair<State, std::size_t>> cameBy{{start, {start, 0}}};
        for (std::deque<State> queue{start}; !queue.empty(); queue.pop_front()) {
            for (std::size_t edge = forward_.first[queue.front()]; edge < forward_.first[queue.front() + 1]; ++edge) {
                space_.budget().tick(8);
                if (staying(queue.front(), forward_.edges[edge]) == noDesigns) {
                    continue;
                }
                if (isGoal(edge)) {
                    std::vector<std::size_t> path{edge};
                    for (State at = queue.front(); at != start; at = cameBy[at].first) {
                        path.push_back(cameBy[at].second);
                    }
                    return {path.rbegin(), path.rend()};
                }
                if (cameBy.try_emplace(forward_.edges[edge].to, queue.front(), edge).second) {
                    queue.push_back(forward_.edges[edge].to);
                }
            }
        }
        throw std::logic_error("a component is not strongly connected");
    }

    void append(model::Run& run, State from, std::size_t edge, DesignSet design) {
        if (!space_.includes(stepsOf(from)[edge - forward_.first[from]].designs, design)) {
            throw std::logic_error("a loop takes a step of another design");
        }
        search_.product().appendTo(run, search_.store()[from], edge - forward_.first[from]);
    }

    void buildGraph() {
        model::StateStore& store = search_.store();
        const State size = store.size();
        lts::Lts skeleton;
        const auto add = [&](const auto& step, DesignSet designs, const Word* target, State known) {
            const State to = step.kind != Kind::Inner      ? outside
                             : known != Lookahead::unknown ? known
                                                           : store.add(target).index;
            forward_.edges.push_back({to, task_.progress() != nullptr ? step.action : step.accepting, designs});
            if (to != outside) {
                skeleton.add(lts::tau, to);
            }
        };
        const std::unique_ptr<Lookahead> lookahead = search_.lookAheadInStore();
        Product& product = search_.product();
        for (State state = 0; state < size; ++state) {
            const DesignSet designs = remaining_.emplace_back(space_.both(search_.reached(state), open_));
            if (const Lookahead::Expansion* prepared = lookahead->at(state, size)) {
                for (std::size_t index = 0; index < prepared->steps.size(); ++index) {
                    const Lookahead::Step& step = prepared->steps[index];
                    if (const DesignSet taking = space_.both(step.designs, designs); taking != noDesigns) {
                        add(step, taking, prepared->targets + index * product.words(), step.state);
                    }
                }
            } else if (designs != noDesigns) {
                const std::span<const Product::Step> steps = product.expand(store[state], designs);
                for (std::size_t index = 0; index < steps.size(); ++index) {
                    add(steps[index], steps[index].designs, product.target(index), Lookahead::unknown);
                }
            }
            forward_.first.push_back(forward_.edges.size());
            skeleton.closeState();
        }
        component_ = lts::tauComponents(skeleton, space_.budget()).of;
        skeleton = {};
        reverseInternalEdges();
        ahead_.designs.resize(size);
        behind_.designs.resize(size);
        queued_.resize(size);
        if (const std::optional<unsigned> bound = task_.options().bound) {
            withinBound_.resize(size);
            for (std::size_t index = 0; index < search_.arrivals().size() && search_.depthOf(index) <= *bound;
                 ++index) {
                const Exploration::Arrival& arrival = search_.arrivals()[index];
                withinBound_[arrival.state] = space_.either(withinBound_[arrival.state], arrival.designs);
            }
        }
    }

    void reverseInternalEdges() {
        const auto forEachInternal = [&](auto visit) {
            for (State from = 0; from < component_.size(); ++from) {
                space_.budget().tick(4);
                for (const Edge& edge : edges(forward_, from)) {
                    if (isInternal(from, edge)) {
                        visit(from, edge);
                    }
                }
            }
        };
        backward_.first.assign(component_.size() + 1, 0);
        forEachInternal([&](State /*from*/, const Edge& edge) { ++backward_.first[edge.to]; });
        std::partial_sum(backward_.first.begin(), backward_.first.end(), backward_.first.begin());
        backward_.edges.resize(backward_.first.back());
        forEachInternal([&](State from, const Edge& edge) {
            backward_.edges[--backward_.first[edge.to]] = {
                from, static_cast<std::uint32_t>(&edge - edges(forward_, from).data()), edge.designs};
        });
    }

    void flow(Flow& flow, const Graph& graph, const std::vector<DesignSet>& allowed, State pivot, DesignSet designs) {
        for (const State state : flow.touched) {
            flow.designs[state] = noDesigns;
        }
        flow.touched = {pivot};
        flow.designs[pivot] = designs;
        for (std::deque<State> queue{pivot}; !queue.empty(); queue.pop_front()) {
            const State from = queue.front();
            queued_[from] = false;
            for (const Edge& edge : edges(graph, from)) {
                space_.budget().tick(2);
                if (!isInternal(from, edge) || flow.designs[edge.to] == designs) {
                    continue;
                }
                const DesignSet before = flow.designs[edge.to];
                const DesignSet passing = space_.both(space_.both(flow.designs[from], edge.designs), allowed[edge.to]);
                flow.designs[edge.to] = space_.either(before, passing);
                if (flow.designs[edge.to] == before) {
                    continue;
                }
                if (before == noDesigns) {
                    flow.touched.push_back(edge.to);
                }
                if (!queued_[edge.to]) {
                    queued_[edge.to] = true;
                    queue.push_back(edge.to);
                }
            }
        }
    }

    void examine(State pivot, DesignSet designs) {
        flow(ahead_, forward_, remaining_, pivot, designs);
        // A state that reaches the pivot, and is not in its component, is in no terminal one.
        flow(behind_, backward_, onlyTerminal_ ? remaining_ : ahead_.designs, pivot, designs);

        std::ranges::fill(happens_, noDesigns);
        happens_.resize(std::max<std::size_t>(happens_.size(), 2));
        DesignSet cyclic = noDesigns;
        DesignSet leaking = noDesigns;
        DesignSet near = withinBound_.empty() ? designs : noDesigns;
        for (const State state : ahead_.touched) {
            const DesignSet here = member(state);
            for (const Edge& edge : edges(forward_, state)) {
                space_.budget().tick(4);
                const DesignSet taken = space_.both(here, edge.designs);
                const DesignSet inside = space_.both(taken, member(edge.to));
                happens_[edge.label] = space_.either(happens_[edge.label], inside);
                cyclic = space_.either(cyclic, inside);
                leaking = space_.either(leaking, space_.minus(taken, inside));
            }
            if (!withinBound_.empty()) {
                near = space_.either(near, space_.both(here, withinBound_[state]));
            }
        }
        DesignSet loops = onlyTerminal_ ? space_.minus(cyclic, leaking) : cyclic;
        DesignSet again = noDesigns;
        if (LoopConditions::applyTo(task_)) {
            const DesignSet unfair = withUnmetRequests(space_.both(loops, happens_[1]));
            loops = space_.minus(loops, unfair);
            again = onlyTerminal_ ? noDesigns : unfair;
        }
        for (const State state : behind_.touched) {
            remaining_[state] = space_.minus(remaining_[state], space_.minus(behind_.designs[state], again));
        }
        judge({loops, near, pivot, nullptr});
    }

    /// Calls `visit(state, edge, step, inside)` for each edge that lies inside the component in some of the designs.
    template <class Visit>
    void forEachInside(DesignSet designs, Visit visit) {
        for (const State state : ahead_.touched) {
            if (space_.both(member(state), designs) == noDesigns) {
                continue;
            }
            const std::span<const Product::Step> steps = stepsOf(state);
            conditions_.readState();
            for (std::size_t index = 0; index < steps.size(); ++index) {
                space_.budget().tick(4 * conditions_.size());
                const std::size_t edge = forward_.first[state] + index;
                if (const DesignSet inside = space_.both(staying(state, forward_.edges[edge]), designs);
                    inside != noDesigns) {
                    visit(state, edge, steps[index], inside);
                }
            }
        }
    }

    /// Those of the designs in which the component has a request that it does not respond to. Unless the component
    /// counts only as a whole, the steps that make such a request are taken out.
    DesignSet withUnmetRequests(DesignSet designs) {
        std::vector<DesignSet> unmet(conditions_.size(), noDesigns);
        std::vector<DesignSet> responded = unmet;
        responses_.assign(conditions_.size() + 1, std::nullopt);
        forEachInside(designs, [&](State, std::size_t edge, const Product::Step& step, DesignSet inside) {
            responses_.back() = responses_.back() || !step.accepting ? responses_.back() : edge;
            for (std::size_t pair = 0; pair < unmet.size(); ++pair) {
                unmet[pair] = space_.either(unmet[pair], space_.both(inside, conditions_.requests(pair, step)));
                responded[pair] = space_.either(responded[pair], space_.both(inside, conditions_.responds(pair, step)));
                responses_[pair] = responses_[pair] || responded[pair] == noDesigns ? responses_[pair] : edge;
            }
        });
        for (std::size_t pair = 0; pair < unmet.size(); ++pair) {
            unmet[pair] = space_.minus(unmet[pair], responded[pair]);
        }
        const DesignSet unfair = space_.any(unmet);
        forEachInside(onlyTerminal_ ? noDesigns : unfair, [&](State from, std::size_t index, const Product::Step& step,
                                                              DesignSet) {
            Edge& edge = forward_.edges[index];
            for (std::size_t pair = 0; pair < unmet.size(); ++pair) {
                const DesignSet requesting = space_.both(unmet[pair], conditions_.requests(pair, step));
                edge.designs = space_.minus(edge.designs, space_.both(requesting, staying(from, edge)));
            }
            for (std::size_t back = backward_.first[edge.to]; back < backward_.first[edge.to + 1]; ++back) {
                if (Edge& twin = backward_.edges[back]; twin.to == from && twin.label == index - forward_.first[from]) {
                    twin.designs = edge.designs;
                }
            }
        });
        return unfair;
    }

    void judge(const BadLoop& component) {
        const auto report = [&](DesignSet designs, const Progress::Goal* goal) {
            designs = space_.both(space_.both(designs, component.designs), open_);
            if (designs != noDesigns) {
                found_.push_back({designs, space_.both(designs, component.withinBound), component.state, goal});
                open_ = space_.minus(open_, found_.back().withinBound);
            }
        };
        if (task_.progress() == nullptr) {
            report(happens_[1], nullptr);
            return;
        }
        const auto anyHappens = [&](const std::vector<model::ActionId>& actions) {
            return std::accumulate(
                actions.begin(), actions.end(), noDesigns,
                [&](DesignSet some, model::ActionId action) { return space_.either(some, happens_[action]); });
        };
        for (std::size_t index = 0; component.designs != noDesigns && index < task_.progress()->goals.size(); ++index) {
            const Progress::Goal& goal = task_.progress()->goals[index];
            DesignSet missed =
                space_.minus(goal.onlyIf ? anyHappens(*goal.onlyIf) : component.designs, anyHappens(goal.actions));
            if (goal.unlessFinished) {
                const Word* state = search_.store()[component.state];
                missed = space_.minus(missed, search_.product().interpreter().atEnd(state, *goal.unlessFinished));
            }
            report(missed, &goal);
        }
    }

    const Task& task_;
    Exploration& search_;
    logic::DesignSpace& space_;
    DesignSet open_;
    DesignSet given_ = open_;
    bool onlyTerminal_;
    LoopConditions conditions_;
    /// For each condition, an edge of the last component that responds to it. Then one that accepts.
    std::vector<std::optional<std::size_t>> responses_;
    Graph forward_;
    Graph backward_;
    std::vector<State> component_;
    /// For each state, the designs in which its component is still to be examined.
    std::vector<DesignSet> remaining_;
    std::vector<DesignSet> withinBound_;
    Flow ahead_;
    Flow behind_;
    std::vector<bool> queued_;
    /// For each label, the designs that have it inside the pivot's component.
    std::vector<DesignSet> happens_;
    std::vector<BadLoop> found_;
};

} // namespace

std::vector<BadLoop> findBadLoops(const Task& task, Exploration& search, logic::DesignSpace& space) {
    return LoopFinder(task, search, space, search.open()).run(true);
}

std::pair<std::uint32_t, model::Run> findFairLoop(const Task& task, Exploration& search, logic::DesignSpace& space,
                                                  DesignSet design) {
    LoopFinder finder(task, search, space, design);
    const std::uint32_t pivot = finder.run(false).at(0).state;
    return {pivot, finder.tour(pivot, design)};
}

} // namespace partialmodel::engine
