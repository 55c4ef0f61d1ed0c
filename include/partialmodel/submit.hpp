// A check as a Slurm job array. Link partialmodel::shard.
//
//     const Model model = Model::load({"orders.fsp"});
//     const Results results = submit(model, {}, {.program = "/opt/bin/pm-sat", .shards = 64}).results;

#pragma once

#include <partialmodel/shards.hpp>

namespace partialmodel {

/// The nodes must see the program, the model's files and the folder under the same paths as the caller does.
struct SubmitOptions {
    /// The `pm-sat` that the jobs run.
    std::filesystem::path program;
    unsigned shards = 16;
    /// It keeps the shards' output, from which a later call goes on. By default it is named after the fingerprint.
    std::filesystem::path folder;
    /// A shard that takes longer, or that Slurm stops for its time or memory, is split in two.
    std::optional<std::chrono::seconds> timeForShard;
    /// How often in a row that may happen.
    unsigned mostSplits = 5;
    /// More arguments for `sbatch`, and for the jobs' `pm-sat`.
    std::vector<std::string> sbatchArguments;
    std::vector<std::string> jobArguments;
    /// Receives a line whenever something has happened.
    std::function<void(const std::string&)> onEvent;
};

/// Waits for the shards that matter, cancels the others, and combines them. Each job gets `CheckOptions::threads`
/// cores, or one. A deadline or a cancellation cancels the jobs too, and leaves the rest Unknown. Throws `InputError`.
Combined submit(const Model& model, const ShardOptions& options, const SubmitOptions& how, const Control& control = {},
                const ResultListener& listener = {});

} // namespace partialmodel
