#pragma once

#include "api/model_data.hpp"
#include "support/budget.hpp"

#include <partialmodel/edit.hpp>

namespace partialmodel::edit {

/// For a model that is one UVL or DIMACS file: that file, with the assumptions as more constraints at its end.
Resolution constrainFeatureModel(const Model::Data& data, const Budget& budget);

} // namespace partialmodel::edit
