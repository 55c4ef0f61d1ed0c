#include "engine/explicit/loops.hpp"

#include "lts/components.hpp"

#include <numeric>

namespace partialmodel::engine {
namespace {

using logic::noDesigns;
using model::Progress;
using Kind = Product::Step::Kind;

/// A design's components lie within those of the graph of all designs. Within each of those, sets of designs flow
/// forward and back from a pivot, and where they meet is the pivot's component, for all designs at once.
class LoopFinder {
public:
    LoopFinder(const Task& task, Exploration& search, logic::DesignSpace& space)
        : task_(task), search_(search), space_(space), open_(search.open()),
          onlyTerminal_(task.progress() != nullptr || task.dependsOnFairness()),
          happens_(task.network().actions.size()) {
        buildGraph();
    }

    std::vector<BadLoop> run() {
        // Later states first: they are likelier to be terminal, and so to dispose of many others.
        for (auto pivot = static_cast<State>(remaining_.size()); pivot-- > 0 && open_ != noDesigns;) {
            const DesignSet designs = space_.both(remaining_[pivot], open_);
            const auto isCandidate = [&](const Edge& edge) {
                return isInternal(pivot, edge) && (task_.progress() != nullptr || edge.label != 0);
            };
            if (designs != noDesigns && std::ranges::any_of(edges(forward_, pivot), isCandidate)) {
                examine(pivot, designs);
            }
        }
        return std::move(found_);
    }

private:
    using State = std::uint32_t;
    static constexpr State outside = ~State{0};
    struct Edge {
        State to;
        /// For progress the action, else whether it accepts.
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

    void buildGraph() {
        model::StateStore& store = search_.store();
        const State size = store.size();
        lts::Lts skeleton;
        for (State state = 0; state < size; ++state) {
            const DesignSet designs = remaining_.emplace_back(space_.both(search_.reached(state), open_));
            const auto steps = designs == noDesigns ? std::span<const Product::Step>()
                                                    : search_.product().expand(store[state], designs);
            for (std::size_t index = 0; index < steps.size(); ++index) {
                const Product::Step& step = steps[index];
                const State to = step.kind == Kind::Inner ? store.add(search_.product().target(index)).index : outside;
                forward_.edges.push_back(
                    {to, task_.progress() != nullptr ? step.action : step.accepting, step.designs});
                if (to != outside) {
                    skeleton.add(lts::tau, to);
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
            backward_.edges[--backward_.first[edge.to]] = {from, edge.label, edge.designs};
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
        const auto member = [&](State state) {
            return state == outside ? noDesigns : space_.both(ahead_.designs[state], behind_.designs[state]);
        };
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
                const DesignSet staying = space_.both(taken, member(edge.to));
                happens_[edge.label] = space_.either(happens_[edge.label], staying);
                cyclic = space_.either(cyclic, staying);
                leaking = space_.either(leaking, space_.minus(taken, staying));
            }
            if (!withinBound_.empty()) {
                near = space_.either(near, space_.both(here, withinBound_[state]));
            }
        }
        for (const State state : behind_.touched) {
            remaining_[state] = space_.minus(remaining_[state], behind_.designs[state]);
        }
        judge({onlyTerminal_ ? space_.minus(cyclic, leaking) : cyclic, near, pivot, nullptr});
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
    bool onlyTerminal_;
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
    return LoopFinder(task, search, space).run();
}

} // namespace partialmodel::engine
