#include "support/descriptor.hpp"
#include "support/disk.hpp"

#include <partialmodel/diagnostic.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <random>

namespace partialmodel {
namespace {

namespace fs = std::filesystem;

/// As many as Linux follows.
constexpr int mostLinks = 40;

bool namesOpenDescriptor(const fs::path& path) {
    std::error_code absent;
    return fs::equivalent(path.parent_path(), "/proc/self/fd", absent) && fs::is_symlink(path);
}

/// The file that a chain of symbolic links ends in, whether or not it exists.
fs::path followLinks(fs::path path) {
    for (int links = 0; !namesOpenDescriptor(path) && fs::is_symlink(path); ++links) {
        if (links == mostLinks) {
            throw std::system_error(ELOOP, std::generic_category());
        }
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path;
}

/// Renames a new file over the old one. Returns false, with nothing changed, if it could not take the old one's place.
bool replaceByRenaming(const fs::path& path, const struct stat* old, std::string_view text) {
    const fs::path draft = path.parent_path() / fmt::format(".partialmodel-{:x}", std::random_device()());
    const int opened = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old != nullptr ? 0600 : 0666);
    if (opened < 0 && old != nullptr && errno == EACCES) {
        return false;
    }
    const Descriptor file(opened);
    try {
        if (old != nullptr && (fchown(opened, old->st_uid, old->st_gid) != 0 || fchmod(opened, old->st_mode) != 0)) {
            fs::remove(draft);
            return false;
        }
        file.write(text);
        checkedCall(fsync(opened));
        fs::rename(draft, path);
    } catch (const std::system_error&) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        throw;
    }
    return true;
}

/// The part past the old end goes first, so that a full disk leaves the old text whole.
void overwrite(const fs::path& path, std::size_t oldSize, std::string_view text) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    try {
        checkedCall(lseek(file.number(), 0, SEEK_END));
        file.write(text.substr(std::min(oldSize, text.size())));
    } catch (const std::system_error&) {
        fs::resize_file(path, oldSize);
        throw;
    }
    checkedCall(lseek(file.number(), 0, SEEK_SET));
    file.write(text.substr(0, oldSize));
    checkedCall(ftruncate(file.number(), static_cast<off_t>(text.size())));
    checkedCall(fsync(file.number()));
}

void replaceTarget(const fs::path& path, std::string_view text) {
    struct stat old {};
    if (namesOpenDescriptor(path)) {
        Descriptor(dup(std::stoi(path.filename().string()))).write(text);
    } else if (stat(path.c_str(), &old) != 0) {
        replaceByRenaming(path, nullptr, text);
    } else if (!S_ISREG(old.st_mode)) {
        Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)).write(text);
    } else if ((old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0) {
        failOnFile(path, "the file is read-only, so it is not replaced");
    } else if (old.st_nlink > 1 || getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0 ||
               !replaceByRenaming(path, &old, text)) {
        overwrite(path, old.st_size, text);
    }
}

} // namespace

void refuseToReplace(const fs::path& output, const std::vector<fs::path>& inputs) {
    for (const fs::path& input : inputs) {
        if (std::error_code absent; fs::equivalent(input, output, absent)) {
            throw InputError(fmt::format("the output would replace '{}', which is an input", input.string()));
        }
    }
}

void replaceFile(const fs::path& path, std::string_view text) {
    try {
        replaceTarget(followLinks(path), text);
    } catch (const std::system_error& error) {
        failOnFile(path, "cannot write the file: " + error.code().message());
    }
}

} // namespace partialmodel
