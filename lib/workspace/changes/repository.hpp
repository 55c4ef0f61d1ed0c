#pragma once

#include "support/budget.hpp"

#include <partialmodel/changes.hpp>

namespace partialmodel::changes {

using Paths = std::vector<std::string>;

/// Reads a git repository through git's plumbing commands, which no user's configuration changes. Paths are from the
/// top of the work tree, and commits are full ids. Every call may throw `InputError` or `Interrupted`.
class Repository {
public:
    /// The one that holds this file or folder, which need not exist. The budget must outlive it.
    Repository(const std::filesystem::path& inside, const Budget& budget);

    std::string pathOf(const std::filesystem::path& file) const;
    std::optional<std::string> findCommit(const std::string& revision) const;
    std::string commitOf(const std::string& revision) const;
    bool isShallow() const;

    /// The ordinary files at or below these paths, each with the id of its content.
    std::map<std::string, std::string> list(const std::string& commit, const Paths& paths) const;
    std::string read(const std::string& content) const;
    Paths changed(const std::string& from, const std::string& to, const std::string& folder) const;
    /// The name that a file of `commit` had in `earlier` or, if that is empty, in a parent.
    std::optional<std::string> formerName(const std::string& path, const std::string& commit,
                                          const std::string& earlier = "") const;

    struct Entry {
        Commit commit;
        /// The nearest commits before it that are listed too.
        std::vector<std::string> parents;
    };
    /// The commits up to `last` that changed one of the paths, each before its parents.
    std::vector<Entry> log(const std::string& last, const Paths& paths) const;

private:
    std::string git(std::vector<std::string> arguments, const Paths& paths = {}, bool mayFail = false) const;

    const Budget& budget_;
    std::filesystem::path top_;
    /// A history asks the same of a commit several times, and to start git takes longer than most checks.
    mutable std::map<std::vector<std::string>, std::string> answers_;
    mutable std::size_t answerBytes_ = 0;
};

} // namespace partialmodel::changes
