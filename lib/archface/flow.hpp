#pragma once

#include "archface/tree.hpp"

namespace partialmodel::archface {

/// The control flow of one behaviour in all designs, with its definitions copied and its indices evaluated.
struct Flow {
    using NodeId = std::uint32_t;

    enum class Kind : std::uint8_t {
        /// Has one edge.
        Call,
        /// The design picks at most one edge. Where it picks none, the behaviour has run out of steps. Edges to
        /// one call with different values are all open, until the call has its value.
        Fork,
        /// Any edge that the design has may be taken at run time.
        Choice,
        /// An index out of range.
        Error,
    };
    struct Edge {
        NodeId to = 0;
        logic::Formula guard;
        model::Location where;
    };
    struct Node {
        Kind kind = Kind::Fork;
        std::vector<Edge> edges;
        /// For a call.
        const Step* call = nullptr;
        /// For the fork of a bracket.
        std::optional<logic::VariableId> decision;
        std::string name;
        model::Location where;
    };

    /// The behaviour starts at the first, which leads to all the others.
    std::vector<Node> nodes;
    /// Where each of the definitions that were merged into it begins.
    std::vector<NodeId> entries;
};

} // namespace partialmodel::archface
