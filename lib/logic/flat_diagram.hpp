#pragma once

#include "logic/design_space.hpp"

#include <optional>

namespace partialmodel::logic {

/// Sets of designs as rows of numbers, for a file or a web page. It makes no sets, so it also works after a deadline.
///
/// Nodes 0 and 1 are the constants. Any other is `[variable, high, child, high, child, ...]`, where an edge covers the
/// values above the previous edge's. Children come before their parents.
class FlatDiagram {
public:
    FlatDiagram(const DesignSpace& space, std::size_t mostEdges) : space_(space), mostEdges_(mostEdges) {}

    /// The number of the set's node, unless the diagram would grow too large.
    std::optional<int> add(DesignSet set);
    const std::vector<std::vector<int>>& nodes() const { return nodes_; }
    const std::vector<VariableId>& order() const { return space_.order(); }

private:
    const DesignSpace& space_;
    std::size_t mostEdges_;
    std::vector<std::vector<int>> nodes_{2};
    std::unordered_map<DesignSet, int> numbers_{{noDesigns, 0}, {allDesigns, 1}};
    std::size_t edges_ = 0;
};

} // namespace partialmodel::logic
