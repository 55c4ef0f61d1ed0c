#include "workspace/changes/lineage.hpp"

#include "workspace/changes/snapshot.hpp"

#include <set>

namespace partialmodel::changes {
namespace {

/// Walks back through the commits that changed the `watched` paths, and adds the former names and imports that it
/// meets.
std::vector<Step> walkBack(const Repository& repository, const std::string& last, const Paths& paths,
                           std::set<std::string>& watched) {
    std::vector<Step> steps;
    std::map<std::string, Paths> namesIn;
    for (const Repository::Entry& entry : repository.log(last, {watched.begin(), watched.end()})) {
        const Paths own = namesIn.try_emplace(entry.commit.id, paths).first->second;
        steps.push_back({entry, own});
        const Snapshot snapshot(repository, entry.commit.id, own);
        watched.insert(snapshot.importPaths.begin(), snapshot.importPaths.end());
        for (const std::string& parent : entry.parents.empty() ? Paths{""} : entry.parents) {
            const auto present = parent.empty() ? std::map<std::string, std::string>() : repository.list(parent, own);
            Paths former = own;
            for (std::string& path : former) {
                if (snapshot.has(path) && !present.contains(path)) {
                    path = repository.formerName(path, entry.commit.id).value_or(path);
                    watched.insert(path);
                }
            }
            namesIn.try_emplace(parent, former);
        }
    }
    return {steps.rbegin(), steps.rend()};
}

} // namespace

std::vector<Step> lineageOf(const Repository& repository, const std::string& last, const Paths& paths) {
    std::set<std::string> watched(paths.begin(), paths.end());
    for (;;) {
        const std::size_t known = watched.size();
        std::vector<Step> steps = walkBack(repository, last, paths, watched);
        if (watched.size() == known) {
            return steps;
        }
    }
}

} // namespace partialmodel::changes
