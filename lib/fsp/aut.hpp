#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

inline constexpr std::size_t maxAutBytes = std::size_t{256} << 20U;

/// The imported file, whose name is relative to the file that imports it.
std::filesystem::path pathOf(const Import& import, const model::Sources& sources);

/// Reads a file in Aldebaran's format.
/// As in LTSA, the label `tau` is internal and the state -1 is ERROR.
Process importAut(const Import& import, Context& context);

} // namespace partialmodel::fsp
