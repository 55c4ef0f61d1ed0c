#pragma once

#include "workspace/symbols/index.hpp"

#include <map>

namespace partialmodel::symbols {

/// What a file gives to others and takes from them. It is small, and does not need the text.
struct Summary {
    /// `file` is a normal path.
    Summary(std::string file, const Index& index);

    std::string path;
    Language language;
    Rank rank;
    std::map<std::string, Kinds, std::less<>> declared;
    /// What no other file of its model can declare too.
    std::map<std::string, Kinds, std::less<>> owned;
    /// What it uses and does not declare.
    std::map<std::string, Kinds, std::less<>> needed;
    /// As paths.
    std::vector<std::string> imports;

    bool operator==(const Summary&) const = default;
};
using Summaries = std::vector<const Summary*>;

/// The files that make up one model with `file`, in an order in which they load. No notation says so, and one folder
/// often holds many models, so it goes by the names:
///
/// - A file needs the others that declare what it lacks, unless they also declare something that it has.
/// - Others that need it belong to it, if they only add properties and constraints, or hold the system that it lacks.
/// - A Promela file is a model by itself, unless another includes it and it has no process. A feature model of the
///   same name belongs to it.
Summaries modelOf(const Summary& file, const Summaries& others);

/// The same with the files that any of those import, and with all other models that use one of them.
Summaries relativesOf(const Summary& file, const Summaries& others);

/// Where a file's import leads.
std::string importedPath(const std::string& file, const std::string& import);

} // namespace partialmodel::symbols
