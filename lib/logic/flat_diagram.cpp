#include "logic/flat_diagram.hpp"

namespace partialmodel::logic {

std::optional<int> FlatDiagram::add(DesignSet set) {
    if (const auto known = numbers_.find(set); known != numbers_.end()) {
        return known->second;
    }
    std::vector<DesignSet> fresh = space_.nodesUnder(set);
    std::erase_if(fresh, [&](DesignSet node) { return numbers_.contains(node); });
    std::size_t edges = edges_;
    for (const DesignSet node : fresh) {
        edges += space_.edges(node).size();
    }
    if (edges > mostEdges_) {
        return std::nullopt;
    }
    edges_ = edges;
    for (const DesignSet node : fresh) {
        numbers_.emplace(node, static_cast<int>(nodes_.size()));
        std::vector<int>& row = nodes_.emplace_back(1, static_cast<int>(space_.variable(node)));
        for (const DesignSpace::Edge& edge : space_.edges(node)) {
            row.insert(row.end(), {edge.high, numbers_.at(edge.child)});
        }
    }
    return numbers_.at(set);
}

} // namespace partialmodel::logic
