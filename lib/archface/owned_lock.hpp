#pragma once

#include "archface/architecture.hpp"

namespace partialmodel::archface {

/// How often a thread may hold one lock at a time. Once more is ERROR.
inline constexpr int maxHolds = 16;

/// Whether an owned lock gives a meaning to a method of this name.
bool isLockMethod(std::string_view name);

/// The protocol of an instance that is declared a `lock`, over the given calls of its lock methods. It has an owner,
/// re-entry, readers and wait sets, as Java's locks have. Gives up, with no result, beyond `limit` transitions.
std::optional<model::Process> ownedLock(const Architecture& architecture, const model::Network& network,
                                        const std::vector<model::ActionId>& calls, model::Location where,
                                        std::size_t limit, const Budget& budget);

} // namespace partialmodel::archface
