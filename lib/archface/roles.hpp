#pragma once

#include "archface/outline.hpp"

namespace partialmodel::archface {

/// What a behaviour is to the system.
struct Casting {
    model::Role role = model::Role::Thread;
    /// The instances whose calls a protocol orders.
    std::vector<std::size_t> instances;
};

/// Tells the protocols from the threads. Throws if a thread calls a component that has several instances.
std::vector<Casting> castBehaviours(const std::vector<Outline>& outlines, const Rules& rules,
                                    const Receivers& receivers, Reporter reporter);

/// The instances of a component that have no protocol, and get that of a lock.
struct Lock {
    std::vector<std::size_t> instances;
    std::size_t get = 0;
    std::size_t put = 0;
    model::Location where;
};

/// Also notes each lock, and warns of pairs of methods that look like a lock but that no protocol orders. The
/// instances must have their written protocols.
std::vector<Lock> findLocks(const Architecture& architecture, const Receivers& receivers, Reporter reporter);

} // namespace partialmodel::archface
