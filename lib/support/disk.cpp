#include "support/disk.hpp"

#include "support/descriptor.hpp"

#include <partialmodel/diagnostic.hpp>

#include <fcntl.h>
#include <fmt/format.h>

namespace partialmodel {

void failOnFile(const std::filesystem::path& path, std::string message) {
    throw InputError(std::vector{Diagnostic{.position = {path.string()}, .message = std::move(message)}});
}

std::string readFile(const std::filesystem::path& path, std::size_t limit) {
    std::string text;
    try {
        for (const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC)); file.readInto(text);) {
            if (text.size() > limit) {
                failOnFile(path, fmt::format("the file is larger than the limit of {} MB", limit >> 20U));
            }
        }
    } catch (const std::system_error& error) {
        failOnFile(path, "cannot read the file: " + error.code().message());
    }
    return text;
}

} // namespace partialmodel
