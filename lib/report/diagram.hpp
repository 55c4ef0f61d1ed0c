#pragma once

#include "logic/design_space.hpp"

#include <optional>

namespace partialmodel::page {

/// The most edges that the page's sets of designs may have together.
inline constexpr std::size_t maxDiagramEdges = 1'000'000;

/// Sets of designs in the form that page/designs.js reads. It makes no sets, so it also works after the deadline.
class Diagram {
public:
    explicit Diagram(const logic::DesignSpace& space) : space_(space) {}

    /// The number of the set's node, unless the diagram would grow too large.
    std::optional<int> add(logic::DesignSet set);
    const std::vector<std::vector<int>>& nodes() const { return nodes_; }
    const std::vector<logic::VariableId>& order() const { return space_.order(); }

private:
    const logic::DesignSpace& space_;
    std::vector<std::vector<int>> nodes_{2};
    std::unordered_map<logic::DesignSet, int> numbers_{{logic::noDesigns, 0}, {logic::allDesigns, 1}};
    std::size_t edges_ = 0;
};

} // namespace partialmodel::page
