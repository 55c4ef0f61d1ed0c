#pragma once

#include "engine/invariants/live_parts.hpp"
#include "model/run.hpp"

#include <map>
#include <optional>

namespace partialmodel::engine {

/// Local states, by process, such that every action that leaves one of them also enters one. If the network starts in
/// one, it is always in one.
using Trap = std::map<model::ProcessId, std::vector<model::StateId>>;

/// A small trap that every design starts in and that `state` is outside of, which shows that it is unreachable.
std::optional<Trap> findTrap(const LiveParts& live, const model::GlobalState& state, const Budget& budget);

} // namespace partialmodel::engine
