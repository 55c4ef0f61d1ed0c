#pragma once

#include "workspace/changes/repository.hpp"

namespace partialmodel::changes {

/// The files of a model as a commit has them.
struct Snapshot {
    /// Files that the commit lacks are left out.
    Snapshot(const Repository& repository, const std::string& commit, const Paths& paths);

    /// Positions name a file as `label:path`. Throws `InputError` or `Interrupted`.
    Model load(const std::string& label, const LoadOptions& options, const Control& control) const;
    bool has(const std::string& path) const;

    std::vector<SourceText> files;
    /// What those import or include, and so on.
    std::vector<SourceText> imports;
    /// The paths of all imports within the repository, also of those that the commit lacks.
    Paths importPaths;
    bool readsDisk = false;
};

} // namespace partialmodel::changes
