#include "workspace/lsp/files.hpp"

#include "support/disk.hpp"
#include "support/tuning.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::lsp {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxTextBytes = std::size_t{256} << 20U;

/// A file that the editor calls a model need not have the extension of one, or any name at all.
std::string extensionFor(const std::string& languageId) {
    return languageId == "fsp" || languageId == "lts"                   ? ".fsp"
           : languageId.starts_with("archface") || languageId == "arch" ? ".arch"
           : languageId == "promela"                                    ? ".pml"
                                                                        : "";
}

} // namespace

std::vector<fs::directory_entry> filesBelow(const fs::path& folder,
                                            const std::function<bool(const fs::path&)>& enters) {
    std::vector<fs::directory_entry> files;
    std::vector<fs::path> folders{folder};
    std::size_t left = usualTuning.workspace.entriesSearched;
    for (std::size_t next = 0; next < folders.size(); ++next) {
        std::error_code error;
        for (fs::directory_iterator entry(folders[next], error);
             !error && entry != fs::directory_iterator() && left > 0; entry.increment(error), --left) {
            const std::string name = entry->path().filename();
            if (std::error_code ignored; name.starts_with('.') || name == "node_modules") {
                continue;
            } else if (entry->is_regular_file(ignored)) {
                files.push_back(*entry);
            } else if (!entry->is_symlink(ignored) && entry->is_directory(ignored) && enters(entry->path())) {
                folders.push_back(entry->path());
            }
        }
    }
    return files;
}

FilePointer Files::open(const std::string& uri, const std::string& languageId, std::string text, std::int64_t version) {
    std::string path = pathOfUri(uri);
    if (path.empty()) {
        // A folder of its own keeps it apart from every other file.
        path = uri + '/' + fs::path(uri).filename().string();
    }
    if (symbols::languageOf(path) == Language::None && !isJava(path)) {
        path += extensionFor(languageId);
    }
    forgetListings();
    return open_[path] = std::make_shared<TextFile>(path, uri, symbols::languageOf(path), std::move(text), version);
}

void Files::close(const std::string& path) {
    open_.erase(path);
    openSummaries_.erase(path);
    forgetListings();
    for (auto& entry : disk_) {
        // Those that a model still has stay as they are, or it would be read again.
        entry.second.file = entry.second.file.use_count() > 1 ? entry.second.file : nullptr;
    }
}

FilePointer Files::atUri(const std::string& uri) {
    for (const auto& entry : open_) {
        if (entry.second->uri == uri) {
            return entry.second;
        }
    }
    return at(pathOfUri(uri));
}

Files::Known* Files::refresh(const std::string& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) {
        return nullptr;
    }
    Known& known = disk_[path];
    if (const Stamp stamp{fs::last_write_time(path, error), size}; known.stamp != stamp) {
        known = {stamp};
    }
    return &known;
}

FilePointer Files::at(const std::string& path, Language otherwise) {
    const std::string normal = path.starts_with('/') ? fs::path(path).lexically_normal().string() : path;
    if (const auto found = open_.find(normal); found != open_.end()) {
        return found->second;
    }
    Known* const known = normal.starts_with('/') ? refresh(normal) : nullptr;
    const Language language = symbols::languageOf(normal) == Language::None ? otherwise : symbols::languageOf(normal);
    if (known != nullptr && (!known->file || (language != Language::None && known->file->language != language))) {
        try {
            // An editor does not count a byte order mark that it reads from disk.
            std::string text = readFile(normal, maxTextBytes);
            text.erase(0, text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
            known->file = std::make_shared<TextFile>(normal, uriOfPath(normal), language, std::move(text));
        } catch (const InputError&) {
            return nullptr;
        }
    }
    return known != nullptr ? known->file : nullptr;
}

std::string Files::rootOf(const std::string& path) const {
    for (const std::string& root : roots) {
        if (!root.empty() && path.starts_with(root.ends_with('/') ? root : root + '/')) {
            return root;
        }
    }
    return fs::path(path).parent_path();
}

bool Files::summaryChanged(const TextFile& file) {
    const auto known = openSummaries_.find(file.path);
    if (known == openSummaries_.end()) {
        return false;
    }
    const symbols::Summary before = known->second.second;
    return before != *summaryOf(file.path, file.language);
}

const symbols::Summary* Files::summaryOf(const std::string& path, Language otherwise) {
    if (const auto found = open_.find(path); found != open_.end()) {
        auto known = openSummaries_.find(path);
        if (known == openSummaries_.end() || known->second.first.lock() != found->second) {
            known =
                openSummaries_
                    .insert_or_assign(path, std::pair(found->second, symbols::Summary(path, found->second->index())))
                    .first;
        }
        return &known->second.second;
    }
    Known* const known = refresh(path);
    if (known != nullptr && !known->summary) {
        const FilePointer kept = known->file;
        if (const FilePointer file = at(path, otherwise)) {
            known->summary.emplace(path, file->index());
        }
        known->file = kept;
    }
    return known != nullptr && known->summary ? &*known->summary : nullptr;
}

const std::vector<std::string>& Files::listing(const std::string& path, bool isWide) {
    const auto [entry, isNew] = listings_.try_emplace({path, isWide});
    if (!isNew || !path.starts_with('/')) {
        return entry->second;
    }
    const fs::path folder = fs::path(path).parent_path();
    const std::string root = rootOf(path);
    const bool isInWorkspace = std::count(roots.begin(), roots.end(), root) > 0;
    std::map<std::string, std::uintmax_t> sizes;
    for (const bool goesDeep : {false, true}) {
        if (!goesDeep || (isWide && isInWorkspace)) {
            for (const fs::directory_entry& file :
                 filesBelow(goesDeep ? fs::path(root) : folder, [&](const fs::path&) { return goesDeep; })) {
                if (std::error_code ignored; symbols::languageOf(file.path().native()) != Language::None) {
                    sizes.emplace(file.path(), file.file_size(ignored));
                }
            }
        }
    }
    for (const auto& other : open_) {
        if (fs::path(other.first).parent_path() == folder || (isWide && isInWorkspace && rootOf(other.first) == root)) {
            sizes[other.first] = 0;
        }
    }
    // Those of the same name come first, whatever their size. Then come the small ones, from the same folder outwards.
    const std::string stem = path.substr(0, path.find('.', path.rfind('/')) + 1);
    const auto isArchface = [](const std::string& name) { return symbols::languageOf(name) == Language::Archface; };
    std::set<std::tuple<int, std::uintmax_t, std::string>> ranked;
    for (const auto& [other, size] : sizes) {
        if (other != path && symbols::languageOf(other) != Language::None && isArchface(other) == isArchface(path)) {
            ranked.emplace(other.starts_with(stem) ? 0 : fs::path(other).parent_path() == folder ? 1 : 2, size, other);
        }
    }
    std::uintmax_t bytes = 0;
    for (const auto& [distance, size, other] : ranked) {
        if (distance == 0 || bytes + size <= usualTuning.workspace.bytesSearched) {
            bytes += size;
            entry->second.push_back(other);
        }
    }
    std::sort(entry->second.begin(), entry->second.end());
    return entry->second;
}

symbols::Summaries Files::around(const TextFile& file, bool isWide) {
    std::vector<std::string> paths = listing(file.path, isWide);
    paths.insert(paths.begin(), file.path);
    std::set<std::string> seen(paths.begin(), paths.end());
    symbols::Summaries found;
    for (std::size_t next = 0; next < paths.size(); ++next) {
        const symbols::Summary* summary = summaryOf(paths[next], Language::Promela);
        if (summary == nullptr && next == 0) {
            break;
        }
        for (const std::string& import :
             summary != nullptr ? found.emplace_back(summary)->imports : std::vector<std::string>()) {
            if (summary->language == Language::Promela && seen.insert(import).second) {
                paths.push_back(import);
            }
        }
    }
    return found;
}

std::vector<std::string> Files::modelOf(const TextFile& file) {
    if (listing(file.path, true).empty()) {
        return {file.path};
    }
    const symbols::Summary* const own = summaryOf(file.path, file.language);
    const symbols::Summaries near = around(file, own->rank != symbols::Rank::System || !own->needed.empty());
    std::vector<std::string> paths;
    for (const symbols::Summary* member : symbols::modelOf(*own, near)) {
        paths.push_back(member->path);
    }
    return paths;
}

std::vector<FilePointer> Files::relativesOf(const FilePointer& file) {
    const symbols::Summaries near = around(*file, true);
    std::vector<FilePointer> relatives;
    for (const symbols::Summary* member : near.empty() ? near : symbols::relativesOf(*near[0], near)) {
        relatives.push_back(member == near[0] ? file : at(member->path, member->language));
    }
    std::erase(relatives, nullptr);
    return relatives.empty() ? std::vector{file} : relatives;
}

} // namespace partialmodel::lsp
