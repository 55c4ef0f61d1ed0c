// For a client that writes messages of its own.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace partialmodel {

/// "; did you mean 'NAME'?" for the candidate nearest to a misspelt name, or "" if none is near.
std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates);

/// With a space for each control character, so that a user's text stays on its line and cannot act on a terminal.
std::string withoutControls(std::string text);

/// The same as a code span of Markdown, in which no text can be markup.
std::string asMarkdownCode(const std::string& text);

} // namespace partialmodel
