#pragma once

#include "workspace/lsp/text_file.hpp"
#include "workspace/symbols/grouping.hpp"

#include <filesystem>
#include <functional>

namespace partialmodel::lsp {

/// The texts that the editor has open, over those on disk.
class Files {
public:
    /// The folders of the workspace.
    std::vector<std::string> roots;

    FilePointer open(const std::string& uri, const std::string& languageId, std::string text, std::int64_t version);
    void replace(const FilePointer& file) { open_[file->path] = file; }
    void close(const std::string& path);
    const std::map<std::string, FilePointer>& opened() const { return open_; }

    /// Both give null for a file that cannot be read. One that has not changed keeps its pointer.
    FilePointer atUri(const std::string& uri);
    FilePointer at(const std::string& path, Language otherwise = Language::None);
    /// The workspace folder that holds a file, or else the file's own folder.
    std::string rootOf(const std::string& path) const;

    /// The paths of the files that make up a file's model, in order.
    std::vector<std::string> modelOf(const TextFile& file);
    /// The files in which its names may stand.
    std::vector<FilePointer> relativesOf(const FilePointer& file);
    /// Whether an edit changed what the file gives to others, or takes from them.
    bool summaryChanged(const TextFile& file);
    /// Looks for files on disk anew when they are next needed.
    void forgetListings() { listings_.clear(); }

private:
    struct Stamp {
        std::filesystem::file_time_type time;
        std::uintmax_t size = 0;
        bool operator==(const Stamp&) const = default;
    };
    struct Known {
        std::optional<Stamp> stamp;
        /// Not kept for a file that only its summary was needed of.
        FilePointer file;
        std::optional<symbols::Summary> summary;
    };

    Known* refresh(const std::string& path);
    const symbols::Summary* summaryOf(const std::string& path, Language otherwise);
    const std::vector<std::string>& listing(const std::string& path, bool isWide);
    /// The first is the file's own.
    symbols::Summaries around(const TextFile& file, bool isWide);

    std::map<std::string, FilePointer> open_;
    std::map<std::string, std::pair<std::weak_ptr<const TextFile>, symbols::Summary>> openSummaries_;
    std::map<std::string, Known> disk_;
    std::map<std::pair<std::string, bool>, std::vector<std::string>> listings_;
};

/// The files below a folder, nearest first, up to a limit. It leaves out hidden folders, and those that `enters`
/// rejects.
std::vector<std::filesystem::directory_entry>
filesBelow(const std::filesystem::path& folder, const std::function<bool(const std::filesystem::path&)>& enters);

} // namespace partialmodel::lsp
