#pragma once

#include "engine/explicit/loop_conditions.hpp"

namespace partialmodel::engine {

/// A depth-first search of one design for a violation of a formula. It merges strongly connected components as it goes
/// (Couvreur, 1999), so it finds a loop long before it has seen all states.
class CycleSearch {
public:
    /// It does not do fair choice, nor more conditions on a loop than a word has bits.
    static bool applies(const Task& task);

    CycleSearch(const Context& context, logic::Valuation design);

    const logic::Valuation& design() const { return design_; }
    /// Visits at most so many more states. It answers Unknown if only a part of some component may be a fair loop.
    /// It may throw `Interrupted`, and go on afterwards.
    std::optional<Answer> proceed(std::size_t states);
    std::size_t states() const { return store_.size(); }
    std::size_t bytes() const {
        return store_.bytes() + product_.bytes() + sizeof(Edge) * edges_.capacity() + 3 * sizeof(Marks) * live_.size();
    }

private:
    /// A bit for each of the `LoopConditions`, and the highest for the automaton.
    struct Marks {
        std::uint64_t requested = 0;
        std::uint64_t responded = 0;
    };
    struct Edge {
        std::uint32_t to;
        Marks marks;
    };
    struct Root {
        std::uint32_t order;
        Marks inside;
        Marks entering;
    };
    static constexpr std::uint64_t accepts = std::uint64_t{1} << 63U;
    static constexpr std::uint32_t done = ~std::uint32_t{0};
    using StepTest = std::function<bool(const Product::Step&, std::uint32_t target)>;

    std::span<const Product::Step> expand(std::uint32_t state);
    Marks marksOf(const Product::Step& step) const;
    bool enter(std::uint32_t state, Marks marks);
    void leave();
    bool merge(const Edge& edge);
    std::uint32_t walk(std::uint32_t from, const StepTest& isAllowed, const StepTest& isGoal, model::Run& run);
    Trace traceTo(std::uint32_t state);
    Trace finiteTrace(std::uint32_t state);
    Trace lasso();

    const Task& task_;
    logic::Valuation design_;
    logic::Scope scope_;
    Product product_;
    LoopConditions conditions_;
    model::StateStore store_;
    /// For each state: 0 until it is visited, then its place in `live_` from 1, and at last `done`.
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> live_;
    std::vector<Root> roots_;
    /// The states on the path, each with where its edges begin.
    std::vector<std::pair<std::uint32_t, std::size_t>> path_;
    std::vector<Edge> edges_;
    std::vector<std::uint64_t> hashes_;
    std::optional<std::uint32_t> badState_;
    bool hasLoop_ = false;
    bool mayHideLoop_ = false;
};

} // namespace partialmodel::engine
