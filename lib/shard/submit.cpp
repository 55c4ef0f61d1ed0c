#include "api/model_data.hpp"
#include "shard/combination.hpp"
#include "shard/slurm.hpp"
#include "support/descriptor.hpp"
#include "support/disk.hpp"

#include <partialmodel/submit.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <thread>

namespace partialmodel {
namespace shard {
namespace {

namespace fs = std::filesystem;
using Clock = Budget::Clock;

std::vector<std::string> jobCommand(const Model& model, const ShardOptions& options, const SubmitOptions& how,
                                    Flags flags) {
    std::vector<std::string> command{fs::absolute(how.program).string(), options.explains ? "explain" : "check"};
    for (model::FileId file = 0; file < model.data().fileCount; ++file) {
        command.push_back(fs::absolute(model.data().model.sources.name(file)).string());
    }
    flags.erase("--explain");
    flags["--threads"] = {std::to_string(std::max(options.check.threads, 1U))};
    if (how.timeForShard) {
        flags["--timeout"] = {std::to_string(how.timeForShard->count())};
    }
    for (const auto& [flag, values] : flags) {
        for (const std::string& value : values) {
            command.push_back(flag + (flag.starts_with("--") ? "=" : "") + value);
        }
    }
    command.insert(command.end(), how.jobArguments.begin(), how.jobArguments.end());
    return command;
}

std::vector<std::string> sbatchArguments(const ShardOptions& options, const SubmitOptions& how) {
    std::vector<std::string> arguments{"--output=/dev/null", "--ntasks=1",
                                       fmt::format("--cpus-per-task={}", std::max(options.check.threads, 1U))};
    if (how.timeForShard) {
        // A minute more, in which to print what was settled.
        arguments.push_back(
            fmt::format("--time={}", std::chrono::ceil<std::chrono::minutes>(*how.timeForShard).count() + 1));
    }
    arguments.insert(arguments.end(), how.sbatchArguments.begin(), how.sbatchArguments.end());
    return arguments;
}

fs::path madeFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    fs::path whole = error ? folder : fs::canonical(folder, error);
    if (error) {
        failOnFile(folder, "cannot make the folder for the shards: " + error.message());
    }
    return whole;
}

/// Keeps a second `submit` out of the folder, for as long as this process lives.
int lockOn(const fs::path& folder) {
    const int file = open((folder / "pm-sat.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        failOnFile(folder, "cannot write in the folder for the shards: " + std::generic_category().message(errno));
    }
    // Some cluster file systems have no locks, and fail in another way.
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file);
        failOnFile(folder, "another `pm-sat submit` is at work in this folder");
    }
    return file;
}

/// Keeps a job in the queue for each shard that is needed, and for no other. All that it must know of the past lies in
/// the folder and in the queue.
class Campaign {
public:
    Campaign(const Model& model, const ShardOptions& options, const SubmitOptions& how, const Control& control)
        : how_(how), budget_(control), combination_(model, options, control),
          folder_(madeFolder(how.folder.empty() ? fs::path("shards-" + combination_.identity().fingerprint.substr(0, 8))
                                                : how.folder)),
          lock_(lockOn(folder_)), slurm_(folder_, combination_.identity().fingerprint, sbatchArguments(options, how),
                                         jobCommand(model, options, how, combination_.identity().flags)) {
        combination_.expect(how.shards);
    }

    Combined run(Control control, const ResultListener& listener) {
        tell("the shards are kept in " + folder_.string());
        try {
            readFolder();
            for (auto pause = tuning_.firstPoll; !combination_.needs().empty() && poll();) {
                pause = std::exchange(hasNews_, false) ? tuning_.firstPoll : std::min(2 * pause, tuning_.longestPoll);
                wait(pause);
            }
        } catch (const Interrupted& interruption) {
            tell(std::string("stopped, since ") +
                 (control.stop.stop_requested() ? "it was cancelled" : interruption.what()));
            control.stop = {};
            control.deadline = Clock::now() + tuning_.windingUp;
        } catch (const std::exception&) {
            cancelAll();
            throw;
        }
        cancelAll();
        Combined combined = combination_.finish(control, listener);
        for (const Shard shard : combined.runAgain) {
            if (faults_.contains(shard)) {
                combined.diagnostics.push_back(faults_.at(shard));
            }
        }
        return combined;
    }

private:
    using Jobs = std::map<Shard, Slurm::Job>;
    struct Attempts {
        int count = 0;
        /// Whether the last one has left a file and, if not, when it was first seen to have ended well.
        bool hasLeftFile = false;
        std::optional<Clock::time_point> ended;
    };
    enum class Move { Submit, Split, Wait, GiveUp };

    void tell(const std::string& line) {
        hasNews_ = true;
        if (how_.onEvent) {
            how_.onEvent(line);
        }
    }

    void wait(Clock::duration pause) const {
        for (const auto end = Clock::now() + pause; Clock::now() < end;) {
            budget_.check();
            budget_.report([&] { return status_; });
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }

    void readFolder() {
        std::map<Shard, fs::path> fresh;
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
            const std::string name = entry.path().filename();
            Shard shard;
            if (std::sscanf(name.c_str(), "shard-%7u-of-%7u", &shard.index, &shard.count) == 2 &&
                name == stemOf(shard) + ".json") {
                const fs::file_time_type written = entry.last_write_time(error);
                if (std::exchange(read_[shard], written) != written) {
                    fresh[shard] = entry.path();
                }
            }
        }
        for (const auto& [shard, file] : fresh) {
            attempts_[shard].hasLeftFile = true;
            faults_.erase(shard);
            if (auto added = combination_.add(file); std::holds_alternative<Diagnostic>(added)) {
                faults_[shard] = std::get<Diagnostic>(std::move(added));
            }
        }
    }

    Move moveFor(Shard shard, const Jobs& jobs) {
        Attempts& attempts = attempts_[shard];
        const Slurm::State state = jobs.contains(shard) ? jobs.at(shard).state : Slurm::State::Lost;
        if (attempts.count > 0 && !attempts.hasLeftFile && state == Slurm::State::Finished) {
            attempts.ended = attempts.ended.value_or(Clock::now());
            if (Clock::now() < *attempts.ended + tuning_.fileDelay) {
                return Move::Wait;
            }
        }
        const auto ending =
            attempts.hasLeftFile && !faults_.contains(shard) ? combination_.endingOf(shard) : std::nullopt;
        const bool ranOut = state == Slurm::State::OutOfResources ||
                            (ending && (ending->stop == Stop::Time || ending->stop == Stop::Memory));
        if (ranOut && (!ending || ending->isDivisible) && 2 * shard.count <= maxShards &&
            shard.count < std::uint64_t{how_.shards} << std::min(how_.mostSplits, 32U)) {
            return Move::Split;
        }
        // This call may allow more than the one that an earlier failure is from.
        const bool wouldRecur = ranOut || (ending && ending->stop == Stop::Nothing);
        return attempts.count >= (wouldRecur ? 1 : tuning_.attempts) ? Move::GiveUp : Move::Submit;
    }

    /// Returns whether there is anything to wait for.
    bool poll() {
        Jobs jobs;
        try {
            jobs = slurm_.jobs(budget_);
            failedPolls_ = 0;
        } catch (const InputError&) {
            if (!hasSeenQueue_ || ++failedPolls_ == tuning_.failedPolls) {
                throw;
            }
            return true;
        }
        hasSeenQueue_ = true;
        // A job writes its file before it ends, so the folder is read after the queue.
        readFolder();
        for (const auto& [shard, job] : jobs) {
            if (job.isActive() && shard.count > how_.shards && oddPartOf(shard.count) == oddPartOf(how_.shards)) {
                combination_.split(parentOf(shard));
            }
        }
        std::vector<Shard> wanted;
        std::size_t waiting = 0;
        std::size_t running = 0;
        for (bool hasSplit = true; std::exchange(hasSplit, false);) {
            wanted.clear();
            waiting = running = 0;
            for (const auto& need : combination_.needs()) {
                const Shard shard = need.first;
                if (jobs.contains(shard) && jobs.at(shard).isActive()) {
                    ++(jobs.at(shard).state == Slurm::State::Running ? running : waiting);
                } else if (const Move move = moveFor(shard, jobs); move == Move::Split) {
                    tell(fmt::format("shard {} ran out of time or memory, and is split into {} and {}", toString(shard),
                                     toString(halvesOf(shard)[0]), toString(halvesOf(shard)[1])));
                    combination_.split(shard);
                    hasSplit = true;
                } else if (move == Move::Submit) {
                    wanted.push_back(shard);
                } else if (move == Move::Wait) {
                    ++running;
                } else if (givenUp_.insert(shard).second) {
                    tell(fmt::format("shard {} is given up; see {}.json and .log", toString(shard),
                                     (folder_ / stemOf(shard)).string()));
                }
            }
        }
        cancel(jobs, combination_.needs(), budget_);
        start(wanted);
        showStatus(waiting + wanted.size(), running);
        return waiting + running + wanted.size() > 0;
    }

    void start(const std::vector<Shard>& shards) {
        for (const Shard shard : shards) {
            const int count = attempts_[shard].count;
            if (count > 0) {
                tell(fmt::format("shard {} was lost, and is submitted again", toString(shard)));
            }
            attempts_[shard] = {count + 1};
        }
        slurm_.submit(shards, budget_);
    }

    bool isFinished(Shard shard) const {
        const std::optional<Combination::Ending> ending = combination_.endingOf(shard);
        return ending && ending->stop == Stop::Nothing;
    }

    void showStatus(std::size_t waiting, std::size_t running) {
        const auto finished = std::ranges::count_if(read_, [&](const auto& entry) { return isFinished(entry.first); });
        std::string status = fmt::format("shards: {} finished, {} running, {} waiting", finished, running, waiting);
        if (status != status_) {
            status_ = std::move(status);
            tell(status_);
        }
    }

    void cancel(const Jobs& jobs, const Combination::Needs& kept, const Budget& budget) {
        std::vector<std::string> tasks;
        std::size_t unfinished = 0;
        for (const auto& [shard, job] : jobs) {
            if (job.isActive() && !kept.contains(shard) && cancelled_.insert(job.task).second) {
                tasks.push_back(job.task);
                unfinished += isFinished(shard) ? 0 : 1;
            }
        }
        Slurm::cancel(tasks, budget);
        if (unfinished > 0) {
            tell(fmt::format("cancelled {} job{}", unfinished, unfinished == 1 ? "" : "s"));
        }
    }

    void cancelAll() {
        const Budget budget({.deadline = Clock::now() + tuning_.windingUp});
        try {
            cancel(slurm_.jobs(budget), {}, budget);
        } catch (const std::runtime_error& error) {
            if (hasSeenQueue_) {
                tell(std::string("some jobs may be left in the queue: ") + error.what());
            }
        }
    }

    const Tuning::Shards& tuning_ = usualTuning.shards;
    const SubmitOptions& how_;
    Budget budget_;
    Combination combination_;
    fs::path folder_;
    Descriptor lock_;
    Slurm slurm_;
    /// When each file that has been read was written.
    std::map<Shard, std::optional<fs::file_time_type>> read_;
    std::map<Shard, Diagnostic> faults_;
    std::map<Shard, Attempts> attempts_;
    std::set<Shard> givenUp_;
    std::set<std::string> cancelled_;
    std::string status_;
    bool hasNews_ = false;
    bool hasSeenQueue_ = false;
    int failedPolls_ = 0;
};

} // namespace
} // namespace shard

Combined submit(const Model& model, const ShardOptions& options, const SubmitOptions& how, const Control& control,
                const ResultListener& listener) {
    if (how.shards < 1 || how.shards > maxShards) {
        throw InputError(fmt::format("--shards needs a number from 1 to the limit of {}", maxShards));
    }
    if (model.data().fileCount == 0) {
        throw InputError("the jobs need a model that was read from files");
    }
    if (how.timeForShard && how.timeForShard->count() < 1) {
        throw InputError("--shard-seconds needs at least 1");
    }
    return shard::Campaign(model, options, how, control).run(control, listener);
}

} // namespace partialmodel
