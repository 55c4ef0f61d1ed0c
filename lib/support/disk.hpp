#pragma once

#include <partialmodel/files.hpp>

#include <string>

namespace partialmodel {

/// A file's bytes. Throws `InputError` if it cannot be read, or is larger than `limit`.
std::string readFile(const std::filesystem::path& path, std::size_t limit);

/// Throws an `InputError` about the file as a whole.
[[noreturn]] void failOnFile(const std::filesystem::path& path, std::string message);

} // namespace partialmodel
