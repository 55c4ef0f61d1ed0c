#pragma once

#include "model/designs.hpp"

#include <partialmodel/export.hpp>

/// Each writer throws an `InputError` if the model has no design.
namespace partialmodel::writers {

/// The most designs that get a composite each, unless the options say otherwise.
inline constexpr unsigned defaultMaxDesigns = 64;

/// Reads the options `lifted`, `keepDecisions` and `maxDesigns`. The diagnostics name what FSP cannot say.
Exported writeFsp(const model::PartialModel& model, const ExportOptions& options, const Budget& budget);

/// One graph, with a box for each process. To draw a single process, see "export/dot.hpp".
std::string writeDot(const model::PartialModel& model, const Budget& budget);

/// The state space of the model's only design.
std::string writeAut(const model::PartialModel& model, const Budget& budget);

} // namespace partialmodel::writers
