#pragma once

#include "engine/program/product_walk.hpp"

namespace partialmodel::engine {

/// A depth-first search of one design for a violation of a formula. It merges strongly connected components as it goes
/// (Couvreur, 1999), so it finds a loop long before it has seen all states. A component with a request that it does not
/// answer is searched again, without the requesting steps (Duret-Lutz, Poitrenaud and Couvreur, 2009).
///
/// It may never come back to a violation near the start. So a breadth-first search goes first, and then beside it.
class CycleSearch {
public:
    CycleSearch(const Context& context, logic::Valuation design);

    const logic::Valuation& design() const { return design_; }
    /// Visits at most so many more states. It may throw `Interrupted`, and go on afterwards.
    std::optional<Answer> proceed(std::size_t states);
    std::size_t states() const { return product_.states(); }
    std::size_t bytes() const {
        return product_.bytes() + shallow_.bytes() + order_.bytes() + sizeof(Edge) * edges_.capacity() +
               sizeof(State) * live_.capacity() + sizeof(Root) * roots_.capacity() + sizeof(Visit) * path_.capacity();
    }

private:
    using State = GraphProduct::State;
    using Step = GraphProduct::Step;
    using Marks = GraphProduct::Marks;
    struct Edge {
        State to;
        std::uint32_t kind;
    };
    struct Root {
        std::uint32_t order;
        /// The kind of the edge that led to it.
        std::uint32_t entering;
        Marks inside;
    };
    struct Visit {
        State state;
        std::size_t firstEdge;
    };
    /// States from which to search once the path has this length, by steps that make none of these requests.
    struct Round {
        std::vector<State> pending;
        std::size_t depth = 0;
        std::uint64_t avoided = 0;
    };
    static constexpr std::uint32_t done = ~std::uint32_t{0};
    static constexpr std::uint32_t again = done - 1;

    std::uint32_t kindOf(State from, const Step& step);
    bool isOpen(State state) { return order_[state] == 0 || order_[state] == again; }
    bool advance();
    void enter(State state, std::optional<std::uint32_t> kind);
    void leave();
    bool merge(const Edge& edge);
    ProductWalk walkTo(State state);
    Trace finiteTrace(ProductWalk& walk);
    Trace lasso();

    const Tuning::Programs& tuning_;
    bool needsLoops_;
    logic::Valuation design_;
    GraphProduct product_;
    std::vector<Step> starts_;
    ProductWalk shallow_;
    bool hasShallowViolation_ = false;
    /// The states that the breadth-first search may expand before the other goes on.
    std::size_t shallowStates_;
    std::vector<Marks> marksOfKind_;
    /// By every kind of step so far, and so by every step of a finished component.
    std::uint64_t alwaysRequested_ = ~std::uint64_t{0};
    /// For each state: 0 until it is visited, then its place in `live_` from 1, and at last `done` or `again`.
    ProductMap<std::uint32_t> order_;
    std::vector<State> live_;
    std::vector<Root> roots_;
    std::vector<Visit> path_;
    std::vector<Edge> edges_;
    std::vector<Round> rounds_;
    std::optional<State> badState_;
    bool hasLoop_ = false;
};

} // namespace partialmodel::engine
