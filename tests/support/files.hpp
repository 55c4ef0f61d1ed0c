#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace partialmodel::testing {

std::filesystem::path sourceDir();
std::filesystem::path binaryDir();
/// May be absent, and a test that needs it then skips itself.
std::filesystem::path corpusDir();

std::string readFile(const std::filesystem::path& path);

/// A fresh folder that is removed with this object.
class ScratchDir {
public:
    ScratchDir();
    ScratchDir(const ScratchDir&) = delete;
    ScratchDir& operator=(const ScratchDir&) = delete;
    ~ScratchDir();

    const std::filesystem::path& path() const { return path_; }
    /// Writes a file, and any folders above it, and returns its path.
    std::string write(const std::string& name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

struct Output {
    int exitCode = 0;
    std::string out;
    std::string err;
};

/// Runs a program from the PATH. A signal gives 128 plus its number, and a missing program 127.
Output runProgram(const std::vector<std::string>& command, const std::filesystem::path& directory = ".");
bool isInstalled(const std::string& program);
Output runPmSat(std::vector<std::string> arguments, const std::filesystem::path& directory = ".");

} // namespace partialmodel::testing
