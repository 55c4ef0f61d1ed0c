#pragma once

#include "logic/formula.hpp"
#include "support/budget.hpp"

#include <map>
#include <optional>
#include <unordered_map>

namespace partialmodel::logic {

/// "Which designs get from here to each node?", for long paths on which each node tests decisions of its own.
///
/// Take a ring of n optional steps. It has n² paths, and their diagrams share so little that they need n³ nodes. As a
/// formula, a path is one node more than the path before it. Since no decision is tested twice, every path can be
/// taken, and no diagram is needed to tell.
class PathConditions {
public:
    using Node = std::uint32_t;
    /// Some design must satisfy the guard.
    struct Arc {
        Node to;
        Formula guard;
    };
    struct Paths {
        std::map<Node, Formula> reaching;
        /// The designs that come back to a node on their way.
        Formula cycling = never;
    };

    PathConditions(Formulas& formulas, std::function<std::vector<Arc>(Node)> arcsOf, const Budget& budget)
        : formulas_(formulas), arcsOf_(std::move(arcsOf)), budget_(budget) {}

    /// Nothing, and no change to the pool, if few decisions are tested, if one is tested twice, or if a cycle can be
    /// entered at two nodes. "logic/reachability.hpp" serves those cases.
    std::optional<Paths> from(Node source);

private:
    struct Info {
        std::vector<Arc> arcs;
        std::vector<VariableId> decisions;
    };

    const Info& infoOf(Node node);
    std::optional<std::vector<Node>> reversePostorder(Node source);
    bool isReducible(const std::vector<Node>& order, const std::unordered_map<Node, std::size_t>& rank);

    Formulas& formulas_;
    std::function<std::vector<Arc>(Node)> arcsOf_;
    const Budget& budget_;
    std::unordered_map<Node, Info> infos_;
};

} // namespace partialmodel::logic
