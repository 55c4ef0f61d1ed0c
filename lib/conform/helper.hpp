#pragma once

#include "support/budget.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace partialmodel::java {

/// Runs `java-calls.jar` on a request, and returns what it prints. The process never outlives the call.
/// `jar` is where to look if it is not installed beside the program. Throws `InputError` or `Interrupted`.
std::string runHelper(const std::filesystem::path& jar, std::string_view request, const Budget& budget);

} // namespace partialmodel::java
