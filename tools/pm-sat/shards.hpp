#pragma once

#include "checking.hpp"

#include <partialmodel/shards.hpp>

/// What `check --shard`, `combine` and `submit` share.
namespace pmsat {

ExitCode runShard(const Invocation& invocation, bool explains);

/// `check`'s flags for a model, with `--explain`.
std::vector<Flag> combiningFlags();
/// Prints what `work` has combined as `check` or `explain` would, and then the shards to run again.
using Combining = std::function<partialmodel::Combined(const partialmodel::Model&, const partialmodel::ShardOptions&,
                                                       const partialmodel::ResultListener&)>;
ExitCode presentCombined(const Invocation& invocation, const Combining& work);

} // namespace pmsat
