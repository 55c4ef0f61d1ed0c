// One check as many runs that know nothing of each other. Link partialmodel::shard.
//
//     const Model model = Model::load({"orders.fsp"});
//     for (unsigned index = 1; index <= 2; ++index) {        // each on a machine of its own
//         ShardRun shard(model, {index, 2}, {.explains = true});
//         shard.run();
//         std::ofstream(std::to_string(index) + ".json") << shard.toJson();
//     }
//     const Results results = combine(model, {"1.json", "2.json"}, {.explains = true}).results;

#pragma once

#include <partialmodel/certificate.hpp>

namespace partialmodel {

/// Counted from 1. The shards `{2 * index - 1, 2 * count}` and `{2 * index, 2 * count}` can take its place.
struct Shard {
    unsigned index = 1;
    unsigned count = 1;

    auto operator<=>(const Shard&) const = default;
};

inline constexpr unsigned maxShards = 1U << 20U;

/// Both use the form "3/16". Throws `InputError`.
Shard parseShard(const std::string& text);
std::string toString(Shard shard);

/// What all the shards of a run have in common.
struct ShardOptions {
    CheckOptions check;
    bool explains = false;
    /// Each shard writes a certificate into a folder of its own in here, and `combine` verifies them.
    std::optional<std::filesystem::path> certificates;
};

/// Some properties in some designs. The division follows from the model, the options and the count alone.
class ShardRun {
public:
    /// Throws `InputError` or `Interrupted`.
    ShardRun(const Model& model, Shard shard, const ShardOptions& options, const Control& control = {});

    std::vector<std::string> properties() const;
    /// An expression that is true in its designs. It is "1" for all, and "0" if there are more shards than work.
    std::string designs() const;

    /// The verdicts are about the shard's designs alone, and there is no joint answer. Call it once.
    Results run(const ResultListener& listener = {});
    /// What `combine` reads. Another thread may call it during `run`, and gets what has been settled by then.
    std::string toJson() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

struct Combined {
    /// As from `check` or `explain`. What the shards leave open is Unknown.
    Results results;
    /// The shards that would settle the rest.
    std::vector<Shard> runAgain;
    /// Why a file was not used.
    std::vector<Diagnostic> diagnostics;
    /// With `ShardOptions::certificates`, what they confirm of each result.
    std::vector<Evidence> evidence;
};

/// Replays the shards' runs and verifies their certificates. A file that is absent, cut short or changed counts as a
/// missing shard. Throws `InputError` for one of another model, other options or another version, or `Interrupted`.
Combined combine(const Model& model, const std::vector<std::filesystem::path>& files, const ShardOptions& options,
                 const Control& control = {}, const ResultListener& listener = {});

/// The flags of `pm-sat combine` that the first sound shard among the files was checked with, and their values.
std::map<std::string, std::vector<std::string>> recordedFlags(const std::vector<std::filesystem::path>& files);

} // namespace partialmodel
