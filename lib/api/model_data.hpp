#pragma once

#include "model/partial_model.hpp"

#include <partialmodel/model.hpp>

namespace partialmodel {

struct Model::Data {
    model::PartialModel model;
    /// The user's files are the first `fileCount` of the model's sources. A model built in code has none.
    std::size_t fileCount = 0;
    LoadOptions options;
};

} // namespace partialmodel
