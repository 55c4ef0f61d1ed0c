#pragma once

#include "model/designs.hpp"

#include <partialmodel/conform.hpp>

namespace partialmodel::java {

/// Fills in the designs of a result that has its status. Unless `doubt` is empty, the restricted model proves nothing
/// that needs its threads to move.
void describeDesigns(Conformance& result, const Model::Data& data, model::Designs& designs,
                     logic::DesignSet implemented, const std::string& doubt);

} // namespace partialmodel::java
