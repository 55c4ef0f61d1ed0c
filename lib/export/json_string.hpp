#pragma once

#include <string>

namespace partialmodel::exporting {

/// A user's text as a JSON string: in quotes, and on one line.
std::string jsonString(const std::string& text);

} // namespace partialmodel::exporting
