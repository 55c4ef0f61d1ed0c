#pragma once

#include "archface/architecture.hpp"
#include "conform/observation.hpp"

namespace partialmodel::java {

/// Conformance to a model that names its program. Threads and instances are matched by their names.
Conformance check(const Model& model, const archface::Architecture& architecture, const Observation& observed,
                  const Budget& budget);

} // namespace partialmodel::java
