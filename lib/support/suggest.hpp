#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace partialmodel {

/// "; did you mean 'NAME'?" for the candidate nearest to a misspelt name, or "" if none is near.
std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates);

} // namespace partialmodel
