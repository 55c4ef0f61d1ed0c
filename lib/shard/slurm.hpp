#pragma once

#include "support/budget.hpp"

#include <partialmodel/shards.hpp>

namespace partialmodel::shard {

/// The jobs of one run. Their names say which shards they are, so a later process finds them again.
///
/// No shell sees an argument: the programs are started directly, and the one script passes its arguments on as they
/// are.
class Slurm {
public:
    enum class State { Waiting, Running, Finished, OutOfResources, Lost };
    struct Job {
        State state = State::Lost;
        /// The array's number, and the name of its task.
        unsigned long array = 0;
        std::string task;

        bool isActive() const { return state == State::Waiting || state == State::Running; }
    };

    /// Writes the script into the folder. A job runs `command` for its shard.
    Slurm(const std::filesystem::path& folder, const std::string& fingerprint, std::vector<std::string> sbatchArguments,
          std::vector<std::string> command);

    /// These throw `InputError` if a program is missing or refuses, or `Interrupted`.
    void submit(const std::vector<Shard>& shards, const Budget& budget) const;
    /// The last job of each shard, for as long as Slurm remembers it.
    std::map<Shard, Job> jobs(const Budget& budget) const;
    static void cancel(const std::vector<std::string>& tasks, const Budget& budget);

private:
    std::filesystem::path folder_;
    std::filesystem::path script_;
    std::string prefix_;
    std::vector<std::string> sbatchArguments_;
    std::vector<std::string> command_;
};

} // namespace partialmodel::shard
