#pragma once

#include "report/gallery.hpp"
#include "report/selection.hpp"
#include "session/prices.hpp"

#include <partialmodel/choose.hpp>
#include <partialmodel/report.hpp>

namespace partialmodel::page {

/// The nodes of Φ_M and of the selection's sets, where they are known and fit.
struct Roots {
    int all = 0;
    std::vector<std::optional<int>> failing;
    /// The nodes before this one are those under these roots, which the page counts.
    std::size_t counted = 0;
    std::vector<std::optional<int>> runs;
    /// With these the page finds the cheapest design itself. The nodes are those of the combined terms.
    std::optional<session::Prices> prices;
    std::vector<int> combined;
    bool hasCost = false;
    /// Otherwise the cheapest of all designs, if it is known.
    std::optional<Choice> cheapest;
};

/// The JSON that the page's script reads. It has no `<`, so it cannot end the element that holds it.
/// `diagram` is null if there are no designs to choose from.
std::string describe(const Model& model, const Report& report, const Selection& selection, const Diagram* diagram,
                     const Roots& roots, const Gallery& gallery);

} // namespace partialmodel::page
