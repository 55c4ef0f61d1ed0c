#include "workspace/temporary_folder.hpp"

#include "support/disk.hpp"

#include <cstdlib>

namespace partialmodel {

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "pm-sat-XXXXXX";
    if (error || mkdtemp(name.data()) == nullptr) {
        failOnFile(name, "cannot make a temporary folder; see to TMPDIR");
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(const std::filesystem::path& relative, std::string_view text) const {
    std::filesystem::path file = (path_ / relative).lexically_normal();
    if (!file.string().starts_with(path_.lexically_normal().string() + '/')) {
        failOnFile(relative, "this path leads out of its folder");
    }
    std::error_code reportedBelow;
    std::filesystem::create_directories(file.parent_path(), reportedBelow);
    replaceFile(file, text);
    return file;
}

} // namespace partialmodel
