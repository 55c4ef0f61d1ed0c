#pragma once

#include "conform/cast.hpp"

namespace partialmodel::java {

/// The components, instances and entry methods of a model that is to be extracted. Its components have every method
/// that their classes offer, and its threads have no process.
Architecture sketch(const Hierarchy& hierarchy, const ExtractOptions& options);

} // namespace partialmodel::java
