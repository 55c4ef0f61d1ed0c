#pragma once

#include "model/property.hpp"

namespace partialmodel::model {

/// The property with each response to actions, `[](p -> <>q)`, written as `[]<>!PENDING`, where the fluent is set by p
/// and cleared by q. A recurrent set then shows whether a request is still open. Null if it has no such response.
std::optional<Property> withPendingFluents(const Property& property);

} // namespace partialmodel::model
