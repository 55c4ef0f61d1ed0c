#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

/// Reads `w[1]:WORKER@PAY[2]` against the model's finished network. A process is in a local process from the moment
/// that it gets there until it gets to another. A prefix, arguments or last indices that are left out can be any.
syntax::StateLookup statesIn(Context& context);

} // namespace partialmodel::fsp
