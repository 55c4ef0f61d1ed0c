#pragma once

#include "engine/engine.hpp"
#include "engine/program/step_chains.hpp"
#include "logic/scope.hpp"
#include "model/state_store.hpp"

#include <map>

namespace partialmodel::engine {

/// The reduced state space of a program, in a set of designs, built as far as it is looked at.
///
/// An edge is a step and the chain of ample steps after it. A state is reduced in the same way whoever asks, so every
/// pass over the graph, with any automaton, sees the same edges. In its sets, `allDesigns` stands for the whole scope.
class StateGraph {
public:
    using Node = std::uint32_t;
    struct Edge {
        Node to;
        DesignSet designs;
        /// See `moves`.
        std::uint32_t movers;
    };
    /// What else there is to say of an expanded state.
    struct Outlook {
        DesignSet stopping = logic::noDesigns;
        /// Those with a step that has a fault, and those with one that meets the limit on processes.
        DesignSet faulting = logic::noDesigns;
        DesignSet pastLimit = logic::noDesigns;
        /// Under fairness to threads, for each process, the designs in which it must be taken to be enabled.
        std::vector<DesignSet> canMove;
        auto operator<=>(const Outlook&) const = default;
    };

    /// It keeps edges while they take at most so many bytes. It computes the others anew each time.
    StateGraph(const Context& context, logic::Scope& scope, std::size_t bytesForEdges);

    /// Call it once, after any change to the machine's tables.
    std::vector<Edge> starts();
    /// Ascending by target. They last until the next call. It may throw `Interrupted`, and be asked again.
    std::span<const Edge> edges(Node node) {
        const Record& record = records_[node];
        return record.first == program::none
                   ? expand(node)
                   : std::span(chunks_[record.first / edgesInChunk].data() + record.first % edgesInChunk, record.count);
    }
    bool isExpanded(Node node) const { return records_[node].way != Way::NotYet; }
    /// Expanded states with equal outlooks have one number.
    std::uint32_t outlookNumber(Node node) const { return records_[node].outlook; }
    const Outlook& outlook(Node node) const { return *outlooks_[outlookNumber(node)]; }
    /// Under fairness to threads, whether a process takes part in an edge.
    bool moves(std::uint32_t movers, program::ProcessId process) const {
        return (moverSets_[movers] >> process & 1U) != 0;
    }
    /// What a design that is past the limit is told.
    const std::string& limitMet() const { return program_.faults[limit_].text; }

    /// Adds the steps of an edge. The scope must be one design.
    void appendSteps(model::Run& run, Node from, Node to, std::uint32_t movers);
    /// Adds a step with a fault. The scope must be one design.
    void appendFault(model::Run& run, Node from);

    program::Machine& machine() { return machine_; }
    const model::StateStore& store() const { return store_; }
    std::size_t bytes() const { return store_.bytes() + sizeof(Record) * records_.capacity() + edgeBytes_; }

private:
    enum class Way : std::uint8_t { NotYet, Plain, Chained, Ample };
    struct Record {
        std::uint32_t first = program::none;
        std::uint32_t count = 0;
        std::uint32_t outlook = 0;
        /// As in "engine/program/packed_search.cpp".
        std::uint32_t level : 30 = 0;
        Way way : 2 = Way::NotYet;
    };
    static constexpr std::uint32_t edgesInChunk = 1U << 13U;

    std::span<const Edge> expand(Node node);
    Way chooseWay(Node node);
    void followChains(Node node, Way way, model::Run* steps = nullptr);
    bool collectEdges(std::uint32_t level);
    Outlook readOutlook(std::span<const model::Successor> successors);
    std::uint32_t number(Outlook outlook);
    std::uint32_t moversOf(std::size_t link);
    void keepEdges(Record& record);

    const program::Program& program_;
    logic::DesignSpace& space_;
    Fairness fairness_;
    bool isFair_;
    program::Machine machine_;
    std::optional<program::AmpleSets> ample_;
    StepChains chains_;
    model::StateStore store_;
    std::vector<Record> records_;
    std::vector<std::vector<Edge>> chunks_;
    std::size_t edgeBytes_ = 0;
    std::size_t bytesForEdges_;
    std::map<Outlook, std::uint32_t> outlookNumbers_;
    std::vector<const Outlook*> outlooks_;
    std::unordered_map<std::uint64_t, std::uint32_t> moverNumbers_;
    std::vector<std::uint64_t> moverSets_;
    program::FaultId limit_ = program::none;

    /// Of the state in hand.
    std::vector<Edge> edges_;
    std::vector<std::uint64_t> hashes_;
};

} // namespace partialmodel::engine
