#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <partialmodel/export.hpp>

namespace partialmodel::exporting {

/// Reads the options `lifted`, `keepDecisions` and `maxDesigns`. The diagnostics name what FSP cannot say.
Exported writeFsp(const model::PartialModel& model, const ExportOptions& options, const Budget& budget);

/// The model with its decisions open, and with the very names that its system and its actions have.
std::string writeExactFsp(const model::PartialModel& model, const Budget& budget);

} // namespace partialmodel::exporting
