#pragma once

#include "model/partial_model.hpp"

namespace partialmodel::proof {

/// The bytes' name-based UUID, which is made from their SHA-1. It shows that something has changed; no proof rests
/// on it.
std::string digest(std::string_view bytes);

/// A digest of what a model was lowered to. Unlike those of its files, it covers imports, options and restrictions.
std::string fingerprint(const model::PartialModel& model);

} // namespace partialmodel::proof
