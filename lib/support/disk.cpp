#include "support/disk.hpp"

#include <partialmodel/diagnostic.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <random>

namespace partialmodel {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(const fs::path& path, std::string message) {
    throw InputError(std::vector{Diagnostic{.position = {path.string()}, .message = std::move(message)}});
}

std::string lastError() {
    return std::generic_category().message(errno);
}

bool writeAll(const File& file, std::string_view text) {
    return file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() && std::fflush(file.get()) == 0;
}

} // namespace

std::string readFile(const fs::path& path, std::size_t limit) {
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string text;
    std::array<char, 1U << 16U> block{};
    while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (text.size() > limit) {
            fail(path, fmt::format("the file is larger than the limit of {} MB", limit >> 20U));
        }
    }
    if (!file || std::ferror(file.get()) != 0) {
        fail(path, "cannot read the file: " + lastError());
    }
    return text;
}

void replaceFile(const fs::path& path, std::string_view text) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        // A device or a pipe has no contents to lose, and must not be renamed over.
        if (!writeAll(File(std::fopen(path.c_str(), "wb"), std::fclose), text)) {
            fail(path, "cannot write the file: " + lastError());
        }
        return;
    }
    const fs::path target = fs::exists(status) ? fs::canonical(path) : path;
    const fs::path draft = target.parent_path() / fmt::format(".partialmodel-{:x}", std::random_device()());
    const File file(std::fopen(draft.c_str(), "wbx"), std::fclose);
    if (file && fs::exists(status)) {
        fs::permissions(draft, status.permissions(), ignored);
    }
    if (!writeAll(file, text) || fsync(fileno(file.get())) != 0 || std::rename(draft.c_str(), target.c_str()) != 0) {
        const std::string reason = lastError();
        if (file) {
            fs::remove(draft, ignored);
        }
        fail(path, "cannot write the file: " + reason);
    }
}

} // namespace partialmodel
