#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace partialmodel {

/// A file's bytes. Throws `InputError` if it cannot be read, or is larger than `limit`.
std::string readFile(const std::filesystem::path& path, std::size_t limit);

/// Leaves the file either as it was or wholly replaced, with its permissions. Throws `InputError`.
void replaceFile(const std::filesystem::path& path, std::string_view text);

} // namespace partialmodel
