#include "conform/sources.hpp"

#include "support/disk.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::java {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxJavaFileBytes = std::size_t{64} << 20U;

Diagnostic about(const fs::path& path, Severity severity, std::string message) {
    return {.severity = severity, .position = {path.string()}, .message = std::move(message)};
}

/// Hidden folders and files hold the copies that tools and editors make.
std::vector<fs::path> javaFilesUnder(const fs::path& folder, const Budget& budget) {
    std::vector<fs::path> files;
    std::set<fs::path> visited{fs::canonical(folder)};
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
        budget.tick(1000);
        if (entry->path().filename().string().starts_with('.') ||
            (entry->is_directory() && !visited.insert(fs::canonical(*entry)).second)) {
            entry.disable_recursion_pending();
        } else if (entry->path().extension() == ".java" && !entry->is_directory()) {
            files.push_back(entry->path());
        }
    }
    std::ranges::sort(files);
    return files;
}

std::vector<std::string> findSources(const std::vector<fs::path>& paths, const Budget& budget) try {
    std::vector<std::string> files;
    std::set<fs::path> seen;
    for (const fs::path& path : paths) {
        const std::vector<fs::path> found = fs::is_directory(path) ? javaFilesUnder(path, budget) : std::vector{path};
        if (found.empty()) {
            throw InputError(std::vector{about(path, Severity::Error, "there is no .java file in this folder")});
        }
        for (const fs::path& file : found) {
            if (seen.insert(fs::canonical(file)).second && file.filename() != "module-info.java") {
                files.push_back(file.string());
            }
        }
    }
    if (files.empty()) {
        throw InputError("no Java code is given");
    }
    return files;
} catch (const fs::filesystem_error& error) {
    throw InputError(
        std::vector{about(error.path1(), Severity::Error, "cannot read the code: " + error.code().message())});
}

std::vector<std::string> expandClassPath(const std::vector<fs::path>& entries, std::vector<Diagnostic>& warnings) {
    std::vector<std::string> expanded;
    for (const fs::path& entry : entries) {
        std::error_code ignored;
        const std::size_t before = expanded.size();
        if (entry.filename() == "*") {
            for (const auto& file : fs::directory_iterator(fs::absolute(entry).parent_path(), ignored)) {
                if (file.path().extension() == ".jar") {
                    expanded.push_back(file.path().string());
                }
            }
            std::sort(expanded.begin() + static_cast<std::ptrdiff_t>(before), expanded.end());
        } else if (fs::exists(entry, ignored)) {
            expanded.push_back(entry.string());
        }
        if (expanded.size() == before) {
            warnings.push_back(about(entry, Severity::Warning, "nothing is at this entry of the class path"));
        }
    }
    return expanded;
}

void appendLength(std::string& request, std::size_t length) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        request.push_back(static_cast<char>(length >> shift));
    }
}

void appendList(std::string& request, const std::vector<std::string>& strings) {
    appendLength(request, strings.size());
    for (const std::string& text : strings) {
        appendLength(request, text.size());
        request += text;
    }
}

} // namespace

Sources::Sources(const JavaCode& code, const Budget& budget)
    : files_(findSources(code.paths, budget)), classPath_(expandClassPath(code.classPath, warnings_)), budget_(budget) {
}

std::string Sources::request(const std::string& task, const std::vector<std::string>& arguments) const {
    std::vector<std::string> names;
    std::vector<std::string> texts;
    for (const std::string& file : files_) {
        budget_.check();
        names.push_back(fs::path(file).filename().string());
        texts.push_back(readFile(file, maxJavaFileBytes));
    }
    std::string request;
    appendList(request, {task});
    appendList(request, arguments);
    appendList(request, classPath_);
    appendList(request, names);
    appendList(request, texts);
    return request;
}

Position Sources::position(Place place) const {
    return place.file < 0 ? Position{} : Position{files_.at(place.file), place.line, place.column};
}

} // namespace partialmodel::java
