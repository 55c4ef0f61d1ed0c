#pragma once

#include "workspace/changes/repository.hpp"

namespace partialmodel::changes {

struct Step : Repository::Entry {
    /// The names that the model's files have in this commit.
    Paths paths;
};

/// The commits up to `last` that changed the files or what they import, under any former name. Parents come first.
/// Unlike `git log --follow`, it takes several files, and follows a rename through merges.
std::vector<Step> lineageOf(const Repository& repository, const std::string& last, const Paths& paths);

} // namespace partialmodel::changes
