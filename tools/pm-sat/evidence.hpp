#pragma once

#include "command.hpp"

#include <partialmodel/certificate.hpp>

namespace pmsat {

/// A line for each property. `success` is the word for a verdict that the evidence establishes, and `doubt` goes before
/// any other verdict.
std::string describe(const std::vector<partialmodel::Evidence>& evidence, const std::string& success,
                     const std::string& doubt = "");
Json toJson(const std::vector<partialmodel::Evidence>& evidence);

} // namespace pmsat
