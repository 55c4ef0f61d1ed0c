#include "checking.hpp"
#include "result_text.hpp"
#include "terminal.hpp"

#include <partialmodel/changes.hpp>
#include <partialmodel/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

/// In the order of `DecisionChange::Kind`.
constexpr std::array changeKinds{"added", "resolved", "removed", "narrowed", "widened"};

bool hasRegression(const Difference& found) {
    return !found.lost.empty() || std::ranges::any_of(found.verdicts, &VerdictChange::isWorse);
}

/// Writes a difference as plain text or as Markdown. They differ in headings, bullets and how names are quoted.
class DifferenceWriter {
public:
    explicit DifferenceWriter(bool asMarkdown) : asMarkdown_(asMarkdown) {}

    std::string write(const Difference& found, const std::string& system) const {
        const std::string counts =
            found.designsBefore == found.designsNow || found.designsBefore.empty()
                ? countOfDesigns(found.designsNow)
                : fmt::format("{}, from {}", countOfDesigns(found.designsNow), rounded(found.designsBefore));
        std::vector<std::string> decisions;
        for (const DecisionChange& change : found.decisions) {
            decisions.push_back(name(change.name) + ' ' + describe(change));
        }
        std::vector<std::string> verdicts;
        for (const VerdictChange& change : found.verdicts) {
            verdicts.push_back(fmt::format("{} is {}, and {}{}", name(change.property),
                                           change.now ? toString(*change.now) : "gone",
                                           change.before ? "was " + toString(*change.before) : "is new",
                                           !change.isWorse ? ""
                                           : asMarkdown_   ? " **(worse)**"
                                                           : " (worse)"));
        }
        std::vector<std::string> lost;
        for (const LostDesigns& designs : found.lost) {
            lost.push_back(describe(designs));
        }
        std::vector<std::string> open;
        for (const std::string& reason : found.leftOpen) {
            open.push_back(name(reason));
        }
        const std::string body = section("Decisions", decisions) + section("Verdicts", verdicts) +
                                 section("Designs that held before and fail now", lost) + section("Not compared", open);
        return fmt::format("{}{}: {}\n{}{}", asMarkdown_ ? "### " : "", name(system), counts, body,
                           body.empty() ? "\nNo decision or verdict changed, and no design that held fails now.\n"
                           : lost.empty() && open.empty() ? "\nNo design that held fails now.\n"
                                                          : "");
    }

private:
    /// A comment on a pull request has a limit of 65,536 characters.
    static constexpr std::size_t mostEntries = 100;
    static constexpr std::size_t mostPatterns = 6;

    std::string name(const std::string& text) const {
        return asMarkdown_ ? asMarkdownCode(text) : withoutControls(text);
    }

    std::string section(const char* title, const std::vector<std::string>& entries) const {
        std::string text = entries.empty() ? ""
                           : asMarkdown_   ? fmt::format("\n#### {}\n\n", title)
                                           : fmt::format("\n{}:\n", title);
        for (std::size_t at = 0; at < std::min(entries.size(), mostEntries + 1); ++at) {
            text += (asMarkdown_ ? "- " : "  ") +
                    (at < mostEntries ? entries[at]
                                      : fmt::format("... and {} more, which --json lists", entries.size() - at)) +
                    '\n';
        }
        return text;
    }

    static std::string values(const std::vector<int>& all) {
        std::vector<std::string> runs;
        for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
            for (end = first + 1; end < all.size() && all[end] - 1 == all[end - 1];) {
                ++end;
            }
            end = end - first > 2 ? end : first + 1;
            runs.push_back(std::to_string(all[first]) + (end - first > 1 ? ".." + std::to_string(all[end - 1]) : ""));
        }
        return listed(runs, 12, "or");
    }

    std::string describe(const DecisionChange& change) const {
        const std::string kind = changeKinds.at(static_cast<std::size_t>(change.kind));
        if (change.value) {
            return fmt::format("is resolved to {}{}", *change.value,
                               change.meaning.empty() ? "" : " (" + name(change.meaning) + ')');
        }
        return change.now.empty() ? "is removed"
               : change.before.empty()
                   ? "is added, as " + values(change.now)
                   : fmt::format("is {} to {}, from {}", kind, values(change.now), values(change.before));
    }

    std::string describe(const LostDesigns& lost) const {
        std::vector<std::string> cases;
        for (const DesignPattern& pattern : lost.when) {
            std::vector<std::string> tests;
            for (const auto& [decision, allowed] : pattern) {
                tests.push_back(name(decision) + " = " + values(allowed));
            }
            if (!tests.empty() && cases.size() <= mostPatterns) {
                cases.push_back(cases.size() < mostPatterns ? listed(tests) : "in further cases, which --json lists");
            }
        }
        return fmt::format(
            "{}, in {}: {}", name(lost.property), lost.count.empty() ? "some designs" : countOfDesigns(lost.count),
            cases.empty() ? "all that both versions have" : fmt::format("where {}", fmt::join(cases, "; or ")));
    }

    bool asMarkdown_;
};

Json differenceJson(const Difference& found, const std::string& system) {
    const auto count = [](const std::string& digits) { return digits.empty() ? Json() : Json(digits); };
    const auto verdict = [](std::optional<Verdict> known) { return known ? Json(toString(*known)) : Json(); };
    Json document{
        {"system", system}, {"designs_before", count(found.designsBefore)}, {"designs", count(found.designsNow)}};
    for (const char* list : changeKinds) {
        document[list] = Json::array();
    }
    for (const DecisionChange& change : found.decisions) {
        document[changeKinds.at(static_cast<std::size_t>(change.kind))].push_back(
            {{"name", change.name},
             {"before", change.before},
             {"now", change.now},
             {"value", change.value ? Json(*change.value) : Json()}});
    }
    document["verdicts"] = Json::array();
    for (const VerdictChange& change : found.verdicts) {
        document["verdicts"].push_back({{"property", change.property},
                                        {"before", verdict(change.before)},
                                        {"now", verdict(change.now)},
                                        {"worse", change.isWorse}});
    }
    document["lost"] = Json::array();
    for (const LostDesigns& lost : found.lost) {
        document["lost"].push_back({{"property", lost.property},
                                    {"count", count(lost.count)},
                                    {"design", lost.example},
                                    {"when", lost.when},
                                    {"when_complete", lost.whenComplete}});
    }
    document["left_open"] = found.leftOpen;
    return document;
}

ExitCode runDiff(const Invocation& invocation) {
    const std::vector<std::string>& files = invocation.values("FILE");
    invocation.protect({invocation.text("OLD"), invocation.text("NEW")});
    const Versions versions = loadVersions(invocation.text("OLD"), invocation.text("NEW"), {files.begin(), files.end()},
                                           invocation.loadOptions(), invocation.control());
    invocation.protect(versions.now.files());
    invocation.protect(versions.before.value_or(versions.now).files());
    invocation.warn(versions.now.diagnostics());
    const Difference found = diff(versions, checkOptions(invocation), invocation.control());
    const std::string text = DifferenceWriter(invocation.has("--markdown")).write(found, versions.now.system());
    if (const std::string file = invocation.text("--output", "-"); file != "-") {
        writeFile(file, text);
    } else if (!invocation.wantsJson()) {
        printText(text);
    }
    if (invocation.wantsJson()) {
        printJson(differenceJson(found, versions.now.system()));
    }
    return hasRegression(found) ? ExitCode::Refuted : found.leftOpen.empty() ? ExitCode::Success : ExitCode::Unknown;
}

std::vector<Flag> diffFlags() {
    std::vector<Flag> flags{{"OLD", Flag::Kind::Text, "", "a file, a git revision, or REVISION:PATH", {}, true},
                            {"NEW", Flag::Kind::Text, "", "the same", {}, true},
                            {"--markdown", Flag::Kind::Switch, "", "write Markdown, for a pull request"},
                            {"-o,--output", Flag::Kind::Text, "FILE", "write the text to this file"}};
    std::ranges::copy(checkingFlagsWithoutCode(), std::back_inserter(flags));
    return flags;
}

const Registration diffCommand({
    .name = "diff",
    .summary = "Tell which decisions and verdicts changed between two files or git revisions",
    .examples = {"pm-sat diff old.fsp new.fsp", "pm-sat diff main HEAD shop.arch --markdown",
                 "pm-sat diff HEAD shop.arch"},
    .flags = diffFlags(),
    .run = runDiff,
    .needsModel = false,
});

} // namespace
} // namespace pmsat
