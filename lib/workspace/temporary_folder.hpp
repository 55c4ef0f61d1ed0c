#pragma once

#include <filesystem>
#include <string_view>

namespace partialmodel {

/// For texts that something must read from disk, although they are not there. It is removed with this object.
class TemporaryFolder {
public:
    /// Both this and `write` throw `InputError`.
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }
    /// Makes the folders above the file too. Returns its whole path.
    std::filesystem::path write(const std::filesystem::path& relative, std::string_view text) const;

private:
    std::filesystem::path path_;
};

} // namespace partialmodel
