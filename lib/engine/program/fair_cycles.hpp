#pragma once

#include "engine/program/graph_product.hpp"

namespace partialmodel::engine {

/// Finds all the designs in which a graph has a cycle that meets its duties, after Emerson and Lei (1986).
///
/// It takes a design off an edge that leads to a dead end, or that makes a request after which no response can be
/// reached. No such cycle ever loses an edge. Once nothing changes, each bottom component of a design is such a cycle.
class FairCycles {
public:
    struct Edge {
        std::uint32_t from;
        std::uint32_t to;
        DesignSet designs;
        /// An index into the duties.
        std::uint32_t kind;
    };

    /// The edges must be ascending by their sources, which are below `states`.
    FairCycles(std::vector<Edge> edges, std::uint32_t states, std::vector<GraphProduct::Duties> duties,
               logic::DesignSpace& space);

    /// It may throw `Interrupted`, and go on afterwards.
    DesignSet designs();
    std::size_t bytes() const {
        return (sizeof(Edge) + sizeof(std::uint32_t)) * edges_.size() + 3 * sizeof(std::uint32_t) * states_;
    }

private:
    void keepPromisingComponents();
    void index();
    template <class Visit>
    void settle(Visit visit);
    void dropDeadEnds();
    bool dropUnanswered(std::size_t duty);

    logic::DesignSpace& space_;
    std::vector<Edge> edges_;
    std::uint32_t states_;
    std::vector<GraphProduct::Duties> duties_;
    /// For each state, where its edges begin, and where those that enter it do in `entering_`.
    std::vector<std::uint32_t> firstLeaving_;
    std::vector<std::uint32_t> firstEntering_;
    std::vector<std::uint32_t> entering_;
    std::size_t nextDuty_ = 0;
    /// The duties in a row that have changed nothing.
    std::size_t idleDuties_ = 0;
};

} // namespace partialmodel::engine
