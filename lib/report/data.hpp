#pragma once

#include "report/gallery.hpp"
#include "report/selection.hpp"

#include <partialmodel/check.hpp>

namespace partialmodel::page {

/// The nodes of Φ_M and of each result's failing designs, where they are known and fit.
struct Roots {
    int all = 0;
    std::vector<std::optional<int>> failing;
    /// The nodes before this one are those under these roots, which the page counts.
    std::size_t counted = 0;
};

/// The JSON that the page's script reads. It has no `<`, so it cannot end the element that holds it.
/// `diagram` is null if there are no designs to choose from.
std::string describe(const Model& model, const Results& results, const Selection& selection, const Diagram* diagram,
                     const Roots& roots, const Gallery& gallery);

} // namespace partialmodel::page
