#pragma once

#include <partialmodel/shards.hpp>

namespace partialmodel::shard {

/// Options as `pm-sat` spells them, less those that have their default. A switch has the value "true".
using Flags = std::map<std::string, std::vector<std::string>>;

/// Which run a shard belongs to.
struct Identity {
    Identity() = default;
    Identity(const Model& model, const ShardOptions& options);

    /// Why a shard of that run is none of this one, as the end of a sentence.
    std::string difference(const Identity& other) const;

    std::string version;
    Flags flags;
    /// A digest of the version, the model, and the flags that affect a shard's findings. The names of the model's files
    /// do not count, and nor do their line ends.
    std::string fingerprint;
};

} // namespace partialmodel::shard
