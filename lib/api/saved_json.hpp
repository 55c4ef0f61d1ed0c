#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <functional>

namespace partialmodel::api {

/// Parses a file that `pm-sat` printed, and passes it to `read` with a function that refuses it. Bad JSON, and a member
/// that is missing or of another type, give an `InputError` that says what was `expected`.
void readSavedJson(
    const std::filesystem::path& file, const std::string& expected, const std::string& shape,
    const std::function<void(const nlohmann::json&, const std::function<void(std::string)>& refuse)>& read);

} // namespace partialmodel::api
