#pragma once

#include "promela/tokens.hpp"

namespace partialmodel::promela {

/// The sources are Promela files, which are read as one, and any feature models. Throws `InputError` or `Interrupted`.
model::PartialModel load(model::Sources sources, const LoadOptions& options, const Budget& budget);

} // namespace partialmodel::promela
