#include "workspace/changes/repository.hpp"

#include "support/disk.hpp"
#include "support/process.hpp"

#include <fmt/format.h>

namespace partialmodel::changes {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxRevisionBytes = std::size_t{256} << 20U;

/// Without an empty part after the last separator.
std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(text.substr(start, end - start));
    }
    return parts;
}

fs::path realPath(const fs::path& file) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(file, error), error);
    if (error) {
        failOnFile(file, "cannot follow this path: " + error.message());
    }
    return real;
}

} // namespace

Repository::Repository(const fs::path& inside, const Budget& budget) : budget_(budget), top_(realPath(inside)) {
    for (std::error_code ignored; !fs::is_directory(top_, ignored) && top_.has_relative_path();) {
        top_ = top_.parent_path();
    }
    const std::string top = git({"rev-parse", "--show-toplevel"});
    top_ = realPath(top.substr(0, top.size() - 1));
}

std::string Repository::git(std::vector<std::string> arguments, const Paths& paths, bool mayFail) const {
    arguments.insert(arguments.begin(), {"git", "-C", top_.string(), "--literal-pathspecs"});
    if (!paths.empty()) {
        arguments.emplace_back("--");
        arguments.insert(arguments.end(), paths.begin(), paths.end());
    }
    if (const auto known = answers_.find(arguments); known != answers_.end()) {
        return known->second;
    }
    try {
        ProcessOutput output = runProcess(arguments, "", "reading the repository", budget_);
        if (output.exitCode != 0 && !mayFail) {
            failOnFile(top_, "git says: " + output.err.substr(0, output.err.find('\n')));
        }
        if (answerBytes_ += output.out.size(); answerBytes_ <= maxRevisionBytes) {
            answers_.emplace(std::move(arguments), output.out);
        }
        return std::move(output.out);
    } catch (const CannotStart&) {
        throw InputError("cannot run git; to read revisions, install it and put it on the PATH");
    }
}

std::string Repository::pathOf(const fs::path& file) const {
    const fs::path relative = realPath(file).lexically_relative(top_);
    if (relative.empty() || *relative.begin() == "..") {
        failOnFile(file, "the file is outside the repository " + top_.string());
    }
    return relative;
}

std::optional<std::string> Repository::findCommit(const std::string& revision) const {
    // In two steps, since a suffix would become part of a revision such as `:/message`.
    std::string id = revision;
    for (const char* suffix : {"", "^{commit}"}) {
        id = git({"rev-parse", "--verify", "--quiet", "--end-of-options", id + suffix}, {}, true);
        id.resize(std::min(id.find('\n'), id.size()));
        if (id.empty() || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
            return std::nullopt;
        }
    }
    return id;
}

std::string Repository::commitOf(const std::string& revision) const {
    std::optional<std::string> commit = findCommit(revision);
    if (!commit) {
        throw InputError(fmt::format("'{}' is no commit of the repository {}", revision, top_.string()));
    }
    return std::move(*commit);
}

bool Repository::isShallow() const {
    return git({"rev-parse", "--is-shallow-repository"}).starts_with("true");
}

std::map<std::string, std::string> Repository::list(const std::string& commit, const Paths& paths) const {
    std::map<std::string, std::string> files;
    // Each entry is "MODE TYPE ID SIZE", a tab and the path. The mode of an ordinary file starts with 100.
    for (const std::string& entry : split(git({"ls-tree", "-r", "-l", "-z", commit}, paths), '\0')) {
        const std::size_t tab = entry.find('\t');
        const std::vector<std::string> fields = split(std::string_view(entry).substr(0, tab), ' ');
        if (entry.starts_with("100") && std::strtoull(fields.back().c_str(), nullptr, 10) <= maxRevisionBytes) {
            files.emplace(entry.substr(tab + 1), fields.at(2));
        }
    }
    return files;
}

std::string Repository::read(const std::string& content) const {
    return git({"cat-file", "blob", content});
}

Paths Repository::changed(const std::string& from, const std::string& to, const std::string& folder) const {
    return split(git({"diff-tree", "-r", "-z", "--name-only", from, to}, {folder}), '\0');
}

std::optional<std::string> Repository::formerName(const std::string& path, const std::string& commit,
                                                  const std::string& earlier) const {
    const std::vector<std::string> fields =
        split(git({"diff-tree", "-r", "-z", "-M", "--no-commit-id", "--name-status", "--diff-filter=R",
                   earlier.empty() ? "-m" : earlier, commit, "--"}),
              '\0');
    for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
        if (fields[at + 2] == path) {
            return fields[at + 1];
        }
    }
    return std::nullopt;
}

std::vector<Repository::Entry> Repository::log(const std::string& last, const Paths& paths) const {
    // Each commit has two lines: "commit ID PARENT...", and then the format's.
    const std::vector<std::string> lines =
        split(git({"rev-list", "--date-order", "--parents", "--encoding=UTF-8", "--format=%as %s", last}, paths), '\n');
    std::vector<Entry> entries;
    for (std::size_t at = 0; at + 1 < lines.size(); at += 2) {
        const std::vector<std::string> ids = split(lines[at], ' ');
        const std::size_t space = lines[at + 1].find(' ');
        entries.push_back({{ids.at(1), lines[at + 1].substr(0, space), lines[at + 1].substr(space + 1)},
                           {ids.begin() + 2, ids.end()}});
    }
    return entries;
}

} // namespace partialmodel::changes
