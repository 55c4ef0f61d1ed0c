#include "checking.hpp"
#include "terminal.hpp"

#include <partialmodel/changes.hpp>
#include <partialmodel/text.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

std::string describeCommit(const Commit& commit) {
    return fmt::format("{:.7} {} {}", commit.id, commit.date, withoutControls(commit.subject));
}

std::string describeHistory(const History& found) {
    std::string text = found.decisions.empty() ? "The model has had no decisions.\n" : "Decisions:\n";
    for (const History::Life& life : found.decisions) {
        const std::string outcome = !life.resolved ? "is still open"
                                    : !life.value  ? "was removed"
                                                   : fmt::format("was resolved to {}{}", *life.value,
                                                                life.meaning.empty() ? "" : " (" + life.meaning + ')');
        text += fmt::format("  {}\n    opened    {}\n", withoutControls(life.name + ' ' + outcome),
                            describeCommit(life.opened));
        text += life.resolved
                    ? fmt::format("    {:<9} {}\n", life.value ? "resolved" : "removed", describeCommit(*life.resolved))
                    : "";
    }
    std::vector<std::string> properties;
    std::map<std::string, std::string> turns;
    for (const History::Turn& turn : found.verdicts) {
        if (!turns.contains(turn.property)) {
            properties.push_back(turn.property);
        }
        const bool isPresumed = !turn.proved && turn.verdict != Verdict::Unknown;
        turns[turn.property] +=
            fmt::format("    {:<9} {}\n", toString(turn.verdict) + (isPresumed ? " (not proved)" : ""),
                        describeCommit(turn.commit));
    }
    text += properties.empty() ? "" : "\nVerdicts:\n";
    for (const std::string& property : properties) {
        text += fmt::format("  {}\n{}", withoutControls(property), turns[property]);
    }
    text += found.skipped.empty() ? "" : "\nPassed over:\n";
    for (const History::Skipped& skipped : found.skipped) {
        text += fmt::format("  {}\n", describeCommit(skipped.commit));
    }
    return text;
}

Json historyJson(const History& found) {
    Json document{{"decisions", Json::array()}, {"verdicts", Json::array()}, {"skipped", Json::array()}};
    for (const History::Life& life : found.decisions) {
        document["decisions"].push_back({{"name", life.name},
                                         {"opened", life.opened.id},
                                         {"resolved", life.resolved ? Json(life.resolved->id) : Json()},
                                         {"value", life.value ? Json(*life.value) : Json()}});
    }
    for (const History::Turn& turn : found.verdicts) {
        document["verdicts"].push_back(
            {{"property", turn.property}, {"commit", turn.commit.id}, {"verdict", toString(turn.verdict)}});
        if (!turn.proved) {
            document["verdicts"].back()["proved"] = false;
        }
    }
    for (const History::Skipped& skipped : found.skipped) {
        document["skipped"].push_back({{"commit", skipped.commit.id}, {"message", skipped.reason.message}});
    }
    document["complete"] = found.stoppedBecause.empty();
    return document;
}

ExitCode runHistory(const Invocation& invocation) {
    const std::vector<std::string>& files = invocation.values("FILE");
    const History found =
        history({files.begin(), files.end()},
                {invocation.text("--revision", "HEAD"), invocation.loadOptions(), checkOptions(invocation)},
                invocation.control());
    if (found.verdicts.empty() && found.decisions.empty() && !found.skipped.empty() && found.stoppedBecause.empty()) {
        throw InputError(
            std::vector{found.skipped.back().reason, {Severity::Note, {}, "no revision of the model loads"}});
    }
    if (found.verdicts.empty() && invocation.has("--property") && found.stoppedBecause.empty()) {
        throw InputError(fmt::format("no revision has the property '{}'", invocation.text("--property")));
    }
    std::vector<Diagnostic> notes;
    for (const History::Skipped& skipped : found.skipped) {
        Diagnostic& note = notes.emplace_back(skipped.reason);
        note.severity = Severity::Note;
        note.message = fmt::format("commit {:.7} is passed over: {}", skipped.commit.id, note.message);
    }
    if (found.isShallow) {
        notes.push_back({Severity::Warning, {}, "this clone is shallow, so decisions may be older than they seem"});
    }
    if (!found.stoppedBecause.empty()) {
        notes.push_back({Severity::Note, {}, "the latest commits were not examined: " + found.stoppedBecause});
    }
    invocation.warn(notes);
    if (invocation.wantsJson()) {
        printJson(historyJson(found));
    } else {
        printText(describeHistory(found));
    }
    return found.stoppedBecause.empty() ? ExitCode::Success : ExitCode::Unknown;
}

std::vector<Flag> historyFlags() {
    std::vector<Flag> flags{{"--revision", Flag::Kind::Text, "REV", "where the history ends; by default HEAD"}};
    std::ranges::copy(checkingFlagsWithoutCode(), std::back_inserter(flags));
    return flags;
}

const Registration historyCommand({
    .name = "history",
    .summary = "Find the git commits that opened and resolved each decision, and that changed each verdict",
    .examples = {"pm-sat history shop.arch", "pm-sat history shop.fsp shop.uvl --property deadlock --json"},
    .flags = historyFlags(),
    .run = runHistory,
});

} // namespace
} // namespace pmsat
