#pragma once

#include "conform/cast.hpp"

namespace partialmodel::java {

/// Throws `InputError` unless the model is in Archface-U.
Architecture architectureOf(const Model& model, const Budget& budget);

/// The whole check, on code that has been read with the members of the model's classes.
Conformance check(const Model& model, const Cast& cast, const Budget& budget);

} // namespace partialmodel::java
