#pragma once

#include "lts/lts.hpp"

namespace partialmodel::lts {

/// The strongly connected components of the `tau` edges. No such edge leads to a component with a higher number.
Classes tauComponents(const Lts& lts, const Budget& budget);

} // namespace partialmodel::lts
