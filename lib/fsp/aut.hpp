#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

inline constexpr std::size_t maxAutBytes = std::size_t{256} << 20U;

/// Reads a file in Aldebaran's format, whose path is relative to the file that imports it.
/// As in LTSA, the label `tau` is internal and the state -1 is ERROR.
Process importAut(const Import& import, Context& context);

} // namespace partialmodel::fsp
