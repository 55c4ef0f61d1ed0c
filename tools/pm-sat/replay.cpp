#include "command.hpp"
#include "result_text.hpp"

#include <partialmodel/replay.hpp>
#include <partialmodel/text.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace pmsat {
namespace {

using namespace partialmodel;

std::vector<SavedRun> wantedRuns(const Invocation& invocation, const std::string& file) {
    std::vector<SavedRun> runs = loadRuns(file);
    const std::vector<std::string>& names = invocation.values("--property");
    for (const std::string& name : names) {
        if (std::ranges::count(runs, name, &SavedRun::property) == 0) {
            throw InputError(fmt::format("{} has no run for '{}'", file, name));
        }
    }
    std::erase_if(
        runs, [&](const SavedRun& saved) { return !names.empty() && std::ranges::count(names, saved.property) == 0; });
    return runs;
}

std::string describeReplay(const SavedRun& saved, const Replay& replay) {
    const Counterexample& run = saved.run;
    std::string text =
        fmt::format("The run{} ", saved.property.empty() ? "" : " for " + withoutControls(saved.property));
    if (replay.verdict == Verdict::True) {
        return text + "can still happen in every design.\n";
    }
    if (replay.verdict == Verdict::Maybe) {
        text += replay.happensIn.empty() ? "can still happen in some designs"
                                         : fmt::format("can still happen in {} of {}", rounded(replay.happensIn),
                                                       countOfDesigns(replay.designs));
        return text + (replay.when ? fmt::format(":\n    {}\n", *replay.when) : ", which --json lists.\n");
    }
    text += "can no longer happen, in any design.\n";
    if (const std::optional<std::size_t> step = replay.blockedAt) {
        return text + fmt::format("  None can take step {}, {}.\n", *step + 1,
                                  withoutControls(*step < run.trace.size() ? run.trace[*step]
                                                                           : (*run.loop)[*step - run.trace.size()]));
    }
    return text + (run.ending == Counterexample::Ending::Open
                       ? "  Its steps can be taken, but its loop cannot repeat for ever.\n"
                       : fmt::format("  Its steps can be taken, but no longer lead to {}.\n",
                                     run.ending == Counterexample::Ending::Error ? "ERROR" : "a deadlock"));
}

Json jsonOfReplay(const SavedRun& saved, const Replay& replay) {
    const auto orNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    return {{"property", orNull(saved.property)},
            {"happens", replay.verdict == Verdict::True    ? "all"
                        : replay.verdict == Verdict::Maybe ? "some"
                                                           : "none"},
            {"happens_in", orNull(replay.happensIn)},
            {"steps_in", orNull(replay.stepsIn)},
            {"design", replay.design ? Json(*replay.design) : Json()},
            {"when", orNull(replay.when.value_or(""))},
            {"happens_when", replay.happensWhen},
            {"happens_when_complete", replay.happensWhenComplete},
            {"blocked_at", replay.blockedAt ? Json(*replay.blockedAt) : Json()}};
}

ExitCode runReplay(const Invocation& invocation) {
    std::vector<std::string> saves = invocation.values("--run");
    std::vector<std::filesystem::path> files;
    for (const std::string& file : invocation.values("FILE")) {
        if (file.ends_with(".json")) {
            saves.push_back(file);
        } else {
            files.emplace_back(file);
        }
    }
    if (saves.size() != 1) {
        throw InputError("give one saved run, as a .json file or with --run");
    }
    const std::vector<SavedRun> runs = wantedRuns(invocation, saves.front());
    const Model model = Model::load(files, invocation.loadOptions(), invocation.control());
    invocation.warn(model.diagnostics());
    Json json{{"system", model.system()}, {"designs", nullptr}, {"runs", Json::array()}};
    ExitCode code = ExitCode::Success;
    for (const SavedRun& saved : runs) {
        const Replay replay = replayRun(model, saved.run, invocation.control());
        invocation.warn(replay.diagnostics);
        if (!invocation.wantsJson()) {
            printText(describeReplay(saved, replay));
        }
        json["designs"] = replay.designs.empty() ? Json() : Json(replay.designs);
        json["runs"].push_back(jsonOfReplay(saved, replay));
        if (code != ExitCode::Refuted && replay.verdict != Verdict::False) {
            code = replay.verdict == Verdict::True ? ExitCode::Refuted : ExitCode::Maybe;
        }
    }
    if (invocation.wantsJson()) {
        printJson(json);
    }
    return code;
}

const Registration replayCommand({
    .name = "replay",
    .summary = "Tell in which designs of an edited model a saved run can still happen",
    .examples = {"pm-sat check orders.fsp --json > before.json",
                 "pm-sat replay orders.fsp before.json --property deadlock"},
    .flags = {{"--trace,--run", Flag::Kind::Text, "FILE.json",
               "what `check --json` printed, one of its counterexamples, or a list of actions"},
              {"--property", Flag::Kind::Texts, "NAME", "replay only the runs of this property; repeatable"}},
    .run = runReplay,
});

} // namespace
} // namespace pmsat
