#include "code.hpp"
#include "shards.hpp"
#include "terminal.hpp"
#include "watchdog.hpp"

#include <partialmodel/submit.hpp>

#include <iostream>

namespace pmsat {
namespace {

using namespace partialmodel;

SubmitOptions submitOptions(const Invocation& invocation) {
    SubmitOptions how{.program = std::filesystem::read_symlink("/proc/self/exe"),
                      .folder = invocation.text("--folder"),
                      .sbatchArguments = invocation.values("--sbatch"),
                      .onEvent = [](const std::string& line) {
                          clearProgress();
                          std::cerr << line + '\n';
                      }};
    how.shards = invocation.count("--shards").value_or(how.shards);
    how.mostSplits = invocation.count("--splits").value_or(how.mostSplits);
    if (const std::optional<unsigned> seconds = invocation.count("--shard-seconds")) {
        how.timeForShard = std::chrono::seconds(*seconds);
    }
    std::vector<Flag> passedOn = codeFlags();
    passedOn.push_back({"--memory"});
    for (const Flag& flag : passedOn) {
        for (const std::string& value : invocation.values(flag.names)) {
            how.jobArguments.push_back(flag.names + '=' + value);
        }
    }
    return how;
}

ExitCode runSubmit(const Invocation& invocation) {
    const SubmitOptions how = submitOptions(invocation);
    // After Ctrl-C there are jobs to cancel, which may take longer than the watchdog allows.
    Watchdog::disarm();
    return presentCombined(invocation,
                           [&](const Model& model, const ShardOptions& options, const ResultListener& listener) {
                               return submit(model, options, how, invocation.control(), listener);
                           });
}

const Registration submitCommand({
    .name = "submit",
    .summary = "Run a check as a Slurm job array, and combine its shards",
    .examples = {"pm-sat submit orders.fsp --shards 64 --shard-seconds 600",
                 "pm-sat submit orders.fsp --explain --folder run --sbatch=--partition=short"},
    .flags =
        [] {
            using Kind = Flag::Kind;
            std::vector<Flag> flags{
                {"--shards", Kind::Count, "N", "how many at first; by default 16"},
                {"--folder", Kind::Text, "DIR",
                 "keeps the shards, from which a killed run goes on; by default shards-FINGERPRINT"},
                {"--shard-seconds", Kind::Count, "SECONDS", "split a shard that takes longer"},
                {"--splits", Kind::Count, "N", "how often in a row a shard may be split; by default 5"},
                {"--sbatch", Kind::Texts, "ARG", "one more argument for sbatch; repeatable"}};
            std::ranges::copy(combiningFlags(), std::back_inserter(flags));
            std::ranges::find(flags, "--threads", &Flag::names)->help = "the cores of each job; by default 1";
            return flags;
        }(),
    .run = runSubmit,
});

} // namespace
} // namespace pmsat
