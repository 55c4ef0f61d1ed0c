#pragma once

#include "workspace/lsp/analysis.hpp"
#include "workspace/lsp/background.hpp"
#include "workspace/lsp/files.hpp"
#include "workspace/lsp/settings.hpp"

#include <set>

namespace partialmodel::lsp {

using Clock = std::chrono::steady_clock;

/// A model that an open file belongs to. All that is known of it is about its present texts.
struct Project {
    Project(Setup given, Background& background)
        : setup(std::move(given)), loading(background), checking(background), conforming(background) {}

    Setup setup;
    std::vector<FilePointer> texts;
    /// Null while the texts are being read.
    std::shared_ptr<const Loaded> loaded;
    Findings findings;
    Clock::time_point checkStarted;
    /// These two outlast an edit, until there are newer ones.
    Conformance conformance;
    std::vector<std::string> decisionNames;

    bool hasChanged = true;
    /// Whether the editor has yet to hear of something, and whether that can wait a little.
    enum class News : std::uint8_t { None, Trickle, Urgent } news = News::None;
    Lane loading;
    Lane checking;
    Lane conforming;

    bool isChecking() const { return loaded && loaded->model && !findings.isComplete; }
};

/// Keeps the model of each open file loaded and checked.
class Projects {
public:
    /// The arguments must outlive it.
    Projects(Files& files, const Settings& settings, Background& background, const Control& control,
             const std::filesystem::path& helper)
        : files_(files), settings_(settings), background_(background), control_(control), helper_(helper) {}

    /// The editor's text of a file has changed. Work on the old one is cancelled at once.
    void edited(const std::string& path);
    /// A file was opened, closed or changed on disk.
    void touched(const std::string& path);
    /// The settings have changed.
    void reset();
    /// Starts the work that those three call for.
    void update();

    /// Null unless the file is open, and a model's.
    Project* of(const std::string& path) const;
    const std::map<std::vector<std::string>, Project>& all() const { return projects_; }
    /// Whether the diagnostics are due to be published. It takes them to be from then on.
    bool takeNews(bool withTrickles);
    /// With the limits of the settings.
    Control controlFor(std::chrono::milliseconds time) const;

private:
    static void invalidate(Project& project);
    void regroup();
    void load(Project& project);
    void check(Project& project);
    void checkCode(Project& project);

    Files& files_;
    const Settings& settings_;
    Background& background_;
    const Control& control_;
    const std::filesystem::path& helper_;
    std::map<std::vector<std::string>, Project> projects_;
    std::map<std::string, Project*> owners_;
    std::set<std::string> edited_;
    bool needsGrouping_ = false;
    bool hasLostOne_ = false;
};

} // namespace partialmodel::lsp
