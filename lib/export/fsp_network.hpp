#pragma once

#include "export/fsp_labels.hpp"
#include "export/fsp_names.hpp"
#include "model/partial_model.hpp"
#include "support/budget.hpp"

namespace partialmodel::exporting {

/// Stands, in a progress goal, for a process that is now part of a product.
inline constexpr model::ProcessId lostProcess = ~model::ProcessId{0};

/// FSP tells from the alphabets whether a composite can finish. Where it would answer otherwise than the network does,
/// this replaces the processes by their product, and returns true.
bool fitEndRule(model::PartialModel& model, const Budget& budget);

/// Whether priority treats some internal actions differently from others, which FSP can do only before hiding them.
bool ranksInternals(const model::Network& network);

/// The definition of the composite `name`, with its priority and hiding, after that of any inner one that it needs.
std::string writeComposite(const model::PartialModel& model, const FspLabels& labels,
                           const std::vector<std::string>& members, const std::string& name, NameTable& names);

} // namespace partialmodel::exporting
