// What an edit did to a model's decisions and verdicts, and when each came and went in git. Link to
// partialmodel::workspace.
//
//     const Versions versions = loadVersions("main", "HEAD", {"shop.arch"});
//     for (const LostDesigns& lost : diff(versions).lost) {
//         std::cout << lost.property << " now fails in " << lost.count << " designs in which it held\n";
//     }
//
// Revisions are read with the `git` on the PATH. Neither the work tree nor the repository is written to.

#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

struct Versions {
    /// Absent if the model did not exist yet.
    std::optional<Model> before;
    Model now;
};

/// Each side is a file, a git revision, or `REVISION:PATH`. `files` belong to both. Two revisions without any files
/// stand for the one model below the current folder that changed between them. Throws `InputError` or `Interrupted`.
Versions loadVersions(const std::string& before, const std::string& now,
                      const std::vector<std::filesystem::path>& files = {}, const LoadOptions& options = {},
                      const Control& control = {});

struct DecisionChange {
    enum class Kind {
        Added,
        /// It is forced to a value now, or was taken out of the source in favour of one.
        Resolved,
        /// It is gone, and nothing tells for which value.
        Removed,
        /// It has lost values, and is still open.
        Narrowed,
        Widened,
    };
    Kind kind = Kind::Added;
    std::string name;
    /// The values that it has in some design, each as its own version numbers them.
    std::vector<int> before;
    std::vector<int> now;
    /// For `Resolved`, the value, and its name if it has one.
    std::optional<int> value;
    std::string meaning;
};

struct VerdictChange {
    std::string property;
    /// Absent where that version lacks the property.
    std::optional<Verdict> before;
    std::optional<Verdict> now;
    /// In the order True, Maybe, False. A new property counts as having been Maybe, and Unknown is never compared.
    bool isWorse = false;
};

/// The designs in which a property held before, and fails now.
struct LostDesigns {
    std::string property;
    /// In decimal. Empty if they were not counted.
    std::string count;
    Design example;
    /// A design that both versions have is one of them exactly if it matches a pattern. The list stops at 1,000.
    std::vector<DesignPattern> when;
    bool whenComplete = true;
};

struct Difference {
    /// In decimal. Empty if they were not counted in time.
    std::string designsBefore;
    std::string designsNow;
    std::vector<DecisionChange> decisions;
    std::vector<VerdictChange> verdicts;
    std::vector<LostDesigns> lost;
    /// What could not be compared, and why.
    std::vector<std::string> leftOpen;
};

/// Throws `InputError`, also if the new version has no design, or `Interrupted`.
Difference diff(const Versions& versions, const CheckOptions& options = {}, const Control& control = {});

struct Commit {
    /// In full.
    std::string id;
    std::string date;
    std::string subject;
};

struct History {
    /// A decision that is opened again has another of these.
    struct Life {
        std::string name;
        Commit opened;
        std::optional<Commit> resolved;
        /// Absent while it is open, or if it went and nothing tells for which value.
        std::optional<int> value;
        std::string meaning;
    };
    /// A property's first verdict, or one that differs from that before it.
    struct Turn {
        std::string property;
        Commit commit;
        Verdict verdict = Verdict::Unknown;
        bool proved = false;
    };
    struct Skipped {
        Commit commit;
        Diagnostic reason;
    };

    /// Each list has the oldest first.
    std::vector<Life> decisions;
    std::vector<Turn> verdicts;
    std::vector<Skipped> skipped;
    /// Whether the repository is a shallow clone, and so lacks its early commits.
    bool isShallow = false;
    /// Why the latest commits were not examined, or empty.
    std::string stoppedBecause;
};

struct HistoryOptions {
    /// Where the history ends. The files have their names as of then.
    std::string revision = "HEAD";
    LoadOptions loading;
    CheckOptions checking;
};

/// Checks each commit that changed the model, through renames and merges. Throws `InputError` or `Interrupted`.
History history(const std::vector<std::filesystem::path>& files, const HistoryOptions& options = {},
                const Control& control = {});

} // namespace partialmodel
