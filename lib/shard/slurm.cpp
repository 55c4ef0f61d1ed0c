#include "shard/slurm.hpp"

#include "certify/digest.hpp"
#include "support/disk.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace partialmodel::shard {
namespace {

/// Slurm's usual limit on the number of a task in an array.
constexpr unsigned tasksPerArray = 1000;

constexpr std::string_view jobScript = R"(#!/bin/sh
# One shard of `pm-sat submit`. Arguments: FOLDER COUNT OFFSET COMMAND...
count=$2
index=$(($3 + SLURM_ARRAY_TASK_ID))
stem=$1/shard-$index-of-$count
shift 3
# When Slurm stops the job, pm-sat still prints what it has settled.
trap : TERM
"$@" "--shard=$index/$count" --json >"$stem.part" 2>"$stem.log"
status=$?
mv -f "$stem.part" "$stem.json" || exit
case $status in
    0 | 1 | 3 | 4) exit 0 ;;
    *) exit "$status" ;;
esac
)";

ProcessOutput runSlurm(const std::vector<std::string>& command, const Budget& budget) {
    try {
        return runProcess(command, "", "waiting for " + command[0], budget);
    } catch (const CannotStart& error) {
        throw InputError(fmt::format("{}; `submit` needs Slurm's sbatch, squeue and scancel", error.what()));
    }
}

std::string outputOf(const std::vector<std::string>& command, const Budget& budget) {
    ProcessOutput output = runSlurm(command, budget);
    if (output.exitCode != 0) {
        output.err.erase(output.err.find_last_not_of('\n') + 1);
        std::ranges::replace(output.err, '\n', ' ');
        throw InputError(fmt::format("{} failed: {}", command[0], withoutControls(output.err)));
    }
    return std::move(output.out);
}

Slurm::State stateOf(const std::string& name) {
    using enum Slurm::State;
    const std::map<std::string, Slurm::State> states{{"PENDING", Waiting},
                                                     {"COMPLETED", Finished},
                                                     {"TIMEOUT", OutOfResources},
                                                     {"OUT_OF_MEMORY", OutOfResources},
                                                     {"CANCELLED", Lost},
                                                     {"FAILED", Lost},
                                                     {"NODE_FAIL", Lost},
                                                     {"BOOT_FAIL", Lost},
                                                     {"DEADLINE", Lost},
                                                     {"PREEMPTED", Lost},
                                                     {"REVOKED", Lost}};
    // In any other state it has started, and has not ended yet.
    return states.contains(name) ? states.at(name) : Running;
}

/// "1-3,7"
std::string rangesOf(const std::vector<unsigned>& ascending) {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
        while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) {
            ++last;
        }
        ranges.push_back(std::to_string(ascending[first]) +
                         (last > first ? '-' + std::to_string(ascending[last]) : ""));
    }
    return fmt::to_string(fmt::join(ranges, ","));
}

} // namespace

Slurm::Slurm(const std::filesystem::path& folder, const std::string& fingerprint,
             std::vector<std::string> sbatchArguments, std::vector<std::string> command)
    : folder_(folder), script_(folder / "pm-sat-job.sh"),
      prefix_("pm-sat-" + proof::digest(folder.string() + fingerprint).substr(0, 8) + '-'),
      sbatchArguments_(std::move(sbatchArguments)), command_(std::move(command)) {
    replaceFile(script_, jobScript);
}

void Slurm::submit(const std::vector<Shard>& shards, const Budget& budget) const {
    // By the count of their shards, and the index that their tasks are counted from.
    std::map<std::pair<unsigned, unsigned>, std::vector<unsigned>> arrays;
    for (const Shard shard : shards) {
        const unsigned offset = (shard.index - 1) / tasksPerArray * tasksPerArray;
        arrays[{shard.count, offset}].push_back(shard.index - offset);
    }
    for (auto& [key, tasks] : arrays) {
        std::ranges::sort(tasks);
        const std::string count = std::to_string(key.first);
        const std::string offset = std::to_string(key.second);
        std::vector<std::string> command{"sbatch"};
        command.insert(command.end(), sbatchArguments_.begin(), sbatchArguments_.end());
        command.insert(command.end(),
                       {fmt::format("--job-name={}{}-{}", prefix_, count, offset), "--array=" + rangesOf(tasks),
                        script_.string(), folder_.string(), count, offset});
        command.insert(command.end(), command_.begin(), command_.end());
        outputOf(command, budget);
    }
}

std::map<Shard, Slurm::Job> Slurm::jobs(const Budget& budget) const {
    std::istringstream lines(
        outputOf({"squeue", "--me", "--all", "--noheader", "--array", "--states=all", "--format=%F %K %T %j"}, budget));
    std::map<Shard, Job> jobs;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream fields(line);
        Job job;
        unsigned task = 0;
        std::string state;
        std::string name;
        if (!(fields >> job.array >> task >> state >> name) || !name.starts_with(prefix_)) {
            continue;
        }
        Shard shard;
        char dash = 0;
        if (std::istringstream(name.substr(prefix_.size())) >> shard.count >> dash >> shard.index) {
            shard.index += task;
            job.state = stateOf(state);
            job.task = fmt::format("{}_{}", job.array, task);
            Job& last = jobs[shard];
            if (std::pair(job.isActive(), job.array) >= std::pair(last.isActive(), last.array)) {
                last = std::move(job);
            }
        }
    }
    return jobs;
}

void Slurm::cancel(const std::vector<std::string>& tasks, const Budget& budget) {
    for (std::size_t first = 0; first < tasks.size(); first += tasksPerArray) {
        std::vector<std::string> command{"scancel", "--quiet"};
        const std::span some =
            std::span(tasks).subspan(first, std::min<std::size_t>(tasksPerArray, tasks.size() - first));
        command.insert(command.end(), some.begin(), some.end());
        // It fails for a job that has ended meanwhile.
        runSlurm(command, budget);
    }
}

} // namespace partialmodel::shard
