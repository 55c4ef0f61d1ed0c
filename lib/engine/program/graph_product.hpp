#pragma once

#include "engine/explicit/program_letters.hpp"
#include "engine/program/state_graph.hpp"

namespace partialmodel::engine {

/// A program's state graph, with the automaton of the task's formula if it has one. The automaton reads the letter of
/// a state as it leaves that state, so it moves once for all the edges.
class GraphProduct {
public:
    struct State {
        StateGraph::Node node;
        /// 0 without a formula.
        ltl::Automaton::State automaton;
        bool operator==(const State&) const = default;
    };
    struct Step {
        State to;
        DesignSet designs;
        bool accepting;
        /// That of the graph's edge.
        std::uint32_t movers;
    };
    /// A Streett pair, as one step meets it. A violating loop with a step that requests must have one that responds.
    struct Duty {
        DesignSet requests;
        DesignSet responds;
    };
    /// For the automaton's acceptance, each premise of the formula, and fairness to each thread.
    using Duties = std::vector<Duty>;
    /// A bit for each duty that all designs request, and for each to which some design responds.
    struct Marks {
        std::uint64_t requested = 0;
        std::uint64_t responded = 0;
    };
    static Marks marksOf(const Duties& duties);

    /// It does not do fair choice, nor more duties than a word has bits.
    static bool applies(const Task& task);

    GraphProduct(const Context& context, DesignSet designs, std::size_t bytesForEdges);

    /// For a formula, they lie one edge into the graph, since the first step only shows the start.
    std::vector<Step> starts();
    /// The steps that some of these designs take. They and `violating` last until the next call. Throws `Interrupted`
    /// if one meets the limit on processes.
    std::span<const Step> expand(State state, DesignSet designs);
    /// The designs in which a run that ends in the expanded state, or with a fault there, is a violation.
    DesignSet violating() const { return violating_; }
    /// The designs in which a run is a violation as soon as it gets to a state. It expands nothing.
    DesignSet violatingOnArrival(State state);
    /// Whether the violation in the expanded state takes the fault.
    bool needsFault() const { return needsFault_; }

    /// Steps of one kind have the same duties. The kinds are numbered from 0.
    std::uint32_t kindOf(State from, const Step& step);
    const std::vector<Duties>& dutiesByKind() const { return duties_; }

    StateGraph& graph() { return graph_; }
    std::size_t states() const { return graph_.store().size(); }
    std::size_t bytes() const { return graph_.bytes() + sizeof(ltl::Automaton::LetterId) * letterAt_.capacity(); }

private:
    ltl::Automaton::LetterId letterAt(StateGraph::Node node);
    void addSteps(StateGraph::Node node, const ltl::Automaton::Edge& move, DesignSet designs);
    void judgeEnds(StateGraph::Node node, ltl::Automaton::State automaton, DesignSet designs);
    Duties dutiesOf(State from, const Step& step);

    const Task& task_;
    logic::DesignSpace& space_;
    logic::Scope scope_;
    StateGraph graph_;
    std::optional<ltl::Automaton> automaton_;
    std::optional<ProgramLetters> letters_;
    std::vector<ltl::Automaton::LetterId> letterAt_;
    std::span<const ltl::Premise> premises_;
    std::vector<program::ProcessId> threads_;
    /// The letter and the outlook of a step's source, its movers, and whether it accepts.
    using KindKey = std::array<std::uint32_t, 4>;
    std::vector<KindKey> kindKeys_;
    IndexTable kindNumbers_;
    std::vector<Duties> duties_;

    std::vector<Step> steps_;
    DesignSet violating_ = logic::noDesigns;
    bool needsFault_ = false;
};

/// A value for each state of a product, with one array for each state of the automaton.
template <class Value>
class ProductMap {
public:
    /// The reference lasts until the next call.
    Value& operator[](GraphProduct::State state) {
        if (find(state) == nullptr) {
            grow(state);
        }
        return layers_[state.automaton][state.node];
    }
    /// Null for most states that were never asked for.
    Value* find(GraphProduct::State state) {
        const bool isThere = state.automaton < layers_.size() && state.node < layers_[state.automaton].size();
        return isThere ? &layers_[state.automaton][state.node] : nullptr;
    }
    std::uint32_t layers() const { return layers_.size(); }
    std::size_t bytes() const { return bytes_; }

private:
    void grow(GraphProduct::State state) {
        layers_.resize(std::max<std::size_t>(layers_.size(), state.automaton + 1));
        std::vector<Value>& layer = layers_[state.automaton];
        bytes_ -= sizeof(Value) * layer.size();
        layer.resize(std::size_t{state.node} + state.node / 2 + 1);
        bytes_ += sizeof(Value) * layer.size();
    }

    std::vector<std::vector<Value>> layers_;
    std::size_t bytes_ = 0;
};

} // namespace partialmodel::engine
