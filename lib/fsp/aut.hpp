#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

inline constexpr std::size_t maxAutBytes = std::size_t{256} << 20U;

/// The imported file, whose name is relative to the file that imports it.
std::filesystem::path pathOf(const Import& import, const model::Sources& sources);

/// A `.aut` file among a model's own files defines one process, which has the file's name in capitals.
std::optional<Import> wholeFileImport(const model::Sources& sources, model::FileId file);

/// Reads a file in Aldebaran's format.
/// The labels `i`, as in CADP, and `tau`, as in mCRL2, are internal. As in LTSA, the state -1 is ERROR.
Process importAut(const Import& import, Context& context);

} // namespace partialmodel::fsp
