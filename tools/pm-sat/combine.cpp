#include "evidence.hpp"
#include "gate.hpp"
#include "result_text.hpp"
#include "shards.hpp"
#include "terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

/// The flags that say how to check need not be repeated. Those that make the model must be, since a verdict would
/// otherwise seem to be about more designs than it is.
Invocation withRecordedFlags(const Invocation& invocation, Invocation::Values recorded) {
    for (const char* flag : {"--system", "-D", "--assume"}) {
        recorded.erase(flag);
    }
    const std::array selecting{"--property", "--ltl", "--possible"};
    if (std::ranges::any_of(selecting, [&](const char* flag) { return invocation.has(flag); })) {
        std::ranges::for_each(selecting, [&](const char* flag) { recorded.erase(flag); });
    }
    Invocation::Values adopted;
    for (const Flag& flag : combiningFlags()) {
        const auto values = recorded.find(flag.names);
        const auto isChoice = [&](const std::string& value) {
            return flag.choices.empty() || std::ranges::count(flag.choices, value) > 0;
        };
        if (values != recorded.end() && std::ranges::all_of(values->second, isChoice)) {
            adopted.insert(*values);
        }
    }
    return invocation.withDefaults(adopted);
}

ExitCode runCombine(const Invocation& given) {
    const std::vector<std::filesystem::path> files(given.values("--shards").begin(), given.values("--shards").end());
    const Invocation invocation = withRecordedFlags(given, recordedFlags(files));
    return presentCombined(invocation,
                           [&](const Model& model, const ShardOptions& options, const ResultListener& listener) {
                               return combine(model, files, options, invocation.control(), listener);
                           });
}

const Registration combineCommand({
    .name = "combine",
    .summary = "Join what the shards of a check have printed, into the answer of one whole run",
    .examples = {"pm-sat explain orders.fsp --shard 1/2 --json > 1.json",
                 "pm-sat explain orders.fsp --shard 2/2 --json > 2.json",
                 "pm-sat combine orders.fsp --shards 1.json 2.json"},
    .flags =
        [] {
            std::vector<Flag> flags = combiningFlags();
            flags.insert(flags.begin(),
                         {"--shards", Flag::Kind::List, "FILE...", "what the shards printed under --json", {}, true});
            return flags;
        }(),
    .run = runCombine,
});

} // namespace

std::vector<Flag> combiningFlags() {
    std::vector<Flag> flags = modelCheckFlags();
    std::ranges::find(flags, "--certificate", &Flag::names)->help =
        "where the shards' certificates are, which are then verified";
    flags.push_back({"--explain", Flag::Kind::Switch, "", "the shards are those of `explain`"});
    return flags;
}

ExitCode presentCombined(const Invocation& invocation, const Combining& work) {
    ShardOptions options{checkOptions(invocation), invocation.has("--explain")};
    const std::optional<Baseline> baseline = loadBaseline(invocation);
    if (invocation.has("--per-design") && !options.explains) {
        throw InputError("--per-design needs the shards of `explain`");
    }
    if (invocation.has("--certificate")) {
        options.certificates = invocation.text("--certificate");
    }
    const Model model = loadForChecking(invocation);
    Combined combined;
    const auto answer = [&](const ResultListener& listener) {
        combined = work(model, options, listener);
        invocation.warn(combined.diagnostics);
        return std::move(combined.results);
    };
    const auto addendum = [&](bool isFinished, Json& json) {
        if (!isFinished) {
            return;
        }
        std::vector<std::string> again;
        for (const Shard shard : combined.runAgain) {
            again.push_back(toString(shard));
        }
        json["run_again"] = again;
        if (options.certificates) {
            json["certificate"] = {{"folder", options.certificates->string()},
                                   {"results", pmsat::toJson(combined.evidence)}};
        }
        if (!invocation.wantsJson()) {
            printText(options.certificates ? "\nThe shards' certificates:\n" + describe(combined.evidence, "confirmed")
                                           : "");
            printText(again.empty() ? "" : fmt::format("\nShards to run again: {}\n", fmt::join(again, " ")));
        }
    };
    return presentCheck(invocation, model, options.check, options.explains, baseline, {answer, {}, addendum});
}

} // namespace pmsat
