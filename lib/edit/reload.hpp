#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

namespace partialmodel::edit {

/// The first `fileCount` sources, which are the user's files.
model::Sources filesOf(const model::Sources& sources, std::size_t fileCount);
model::PartialModel reload(model::Notation notation, model::Sources files, const LoadOptions& options,
                           const Budget& budget);

} // namespace partialmodel::edit
