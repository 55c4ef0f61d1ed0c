#include "support/disk.hpp"
#include "workspace/changes/snapshot.hpp"
#include "workspace/symbols/grouping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <set>

namespace partialmodel {
namespace {

using changes::Paths;
using changes::Repository;

bool isOnDisk(const std::string& name) {
    std::error_code ignored;
    return std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored);
}

struct Revision {
    /// Reads `REVISION` or `REVISION:PATH`, where the path is as git takes it.
    Revision(const std::string& text, const Repository& repository) : label(text) {
        std::optional<std::string> found = repository.findCommit(text);
        if (const std::size_t colon = text.find(':'); !found && colon != std::string::npos) {
            label = text.substr(0, colon);
            found = repository.commitOf(label);
            path = text.substr(colon + 1);
            path = path.starts_with("./") || path.starts_with("../") ? repository.pathOf(path) : path;
        }
        if (!found) {
            throw InputError(fmt::format("'{}' is neither a file nor a git revision", text));
        }
        commit = *found;
    }

    std::string label;
    std::string commit;
    std::string path;
};

/// The files of the one model that changed or, if none did, of the only one.
Paths findChangedModel(const Repository& repository, const Revision& before, const Revision& now) {
    const std::string folder = repository.pathOf(".");
    std::deque<symbols::Summary> summaries;
    symbols::Summaries all;
    for (const auto& [path, content] : repository.list(now.commit, {folder})) {
        if (const symbols::Language language = symbols::languageOf(path); language != symbols::Language::None) {
            all.push_back(&summaries.emplace_back(path, symbols::Index(repository.read(content), language)));
        }
    }
    const Paths changedList = repository.changed(before.commit, now.commit, folder);
    const std::set<std::string> changed(changedList.begin(), changedList.end());
    std::set<Paths> models;
    std::set<Paths> changedModels;
    for (const symbols::Summary* file : all) {
        const auto imports = [&](const symbols::Summary* other) {
            return std::count(other->imports.begin(), other->imports.end(), file->path) > 0;
        };
        if (std::any_of(all.begin(), all.end(), imports)) {
            continue;
        }
        Paths model;
        bool hasChanged = false;
        for (const symbols::Summary* member : symbols::modelOf(*file, all)) {
            hasChanged = changed.contains(model.emplace_back(member->path)) || hasChanged;
            for (const std::string& import : member->imports) {
                hasChanged = hasChanged || changed.contains(import);
            }
        }
        (hasChanged ? changedModels : models).insert(model);
    }
    const std::set<Paths>& candidates = changedModels.empty() ? models : changedModels;
    Paths names;
    const Paths* largest = nullptr;
    for (const Paths& model : candidates) {
        largest = largest == nullptr || model.size() > largest->size() ? &model : largest;
        names.insert(names.end(), model.begin(), model.end());
    }
    const std::set<std::string> distinct(names.begin(), names.end());
    if (largest == nullptr) {
        throw InputError(fmt::format("{} has no model below the current folder", now.label));
    }
    if (distinct.size() > largest->size()) {
        names.assign(distinct.begin(), distinct.end());
        names.resize(std::min<std::size_t>(names.size(), 8));
        throw InputError(
            fmt::format("{}; name the files of one after the revisions, such as one of: {}",
                        changedModels.empty() ? "there are several models, and none changed" : "several models changed",
                        fmt::join(names, ", ")));
    }
    return *largest;
}

} // namespace

Versions loadVersions(const std::string& before, const std::string& now,
                      const std::vector<std::filesystem::path>& files, const LoadOptions& options,
                      const Control& control) {
    const auto fromDisk = [&](const std::string& file) {
        std::vector<std::filesystem::path> all{file};
        all.insert(all.end(), files.begin(), files.end());
        return Model::load(all, options, control);
    };
    const auto isFile = [](const std::string& side) {
        return isOnDisk(side) ||
               (symbols::languageOf(side) != symbols::Language::None && side.find(':') == std::string::npos);
    };
    if (isFile(before) && isFile(now)) {
        return {fromDisk(before), fromDisk(now)};
    }
    const std::string onDisk = isFile(before) ? before : isFile(now) ? now : "";
    const Budget budget(control);
    const Repository repository(!onDisk.empty() ? std::filesystem::path(onDisk)
                                : files.empty() ? "."
                                                : files[0],
                                budget);
    const auto first = isFile(before) ? std::nullopt : std::optional(Revision(before, repository));
    const auto second = isFile(now) ? std::nullopt : std::optional(Revision(now, repository));

    // A side that names no file has that of the other.
    const auto pathsOf = [&](const Revision& side, const std::optional<Revision>& other) {
        Paths paths{!side.path.empty() ? side.path : other ? other->path : repository.pathOf(onDisk)};
        std::erase(paths, "");
        for (const std::filesystem::path& file : files) {
            paths.push_back(repository.pathOf(file));
        }
        return paths;
    };
    Paths oldPaths = first ? pathsOf(*first, second) : Paths();
    Paths newPaths = second ? pathsOf(*second, first) : Paths();
    if (oldPaths.empty() && newPaths.empty()) {
        oldPaths = newPaths = findChangedModel(repository, *first, *second);
    }

    std::optional<changes::Snapshot> earlier;
    if (first) {
        const std::string later = second ? second->commit : repository.commitOf("HEAD");
        const std::map<std::string, std::string> present = repository.list(first->commit, oldPaths);
        for (std::string& path : oldPaths) {
            path = present.contains(path) ? path : repository.formerName(path, later, first->commit).value_or(path);
        }
        if (earlier.emplace(repository, first->commit, oldPaths); !first->path.empty() && !earlier->has(oldPaths[0])) {
            failOnFile(before, "that revision has no such file");
        }
    }
    std::optional<Model> old;
    if (!first || !earlier->files.empty()) {
        old = first ? earlier->load(first->label, options, control) : fromDisk(before);
    }
    if (!second) {
        return {old, fromDisk(now)};
    }
    const changes::Snapshot latest(repository, second->commit, newPaths);
    for (const std::string& path : newPaths) {
        // One of several files may have been deleted, but one that neither side has is misspelt.
        if (!latest.has(path) && (latest.files.empty() || !earlier || !earlier->has(path))) {
            failOnFile(second->label + ':' + path, "that revision has no such file");
        }
    }
    return {old, latest.load(second->label, options, control)};
}

} // namespace partialmodel
