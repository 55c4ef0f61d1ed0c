#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace partialmodel::exporting {

/// Joins items by a separator, and starts a new line, with `indent`, when one is full.
std::string wrapped(const std::vector<std::string>& items, std::string_view separator, std::string_view indent);
/// Any text as one line of comment.
std::string comment(std::string_view text);

} // namespace partialmodel::exporting
