#pragma once

#include "conform/flow.hpp"
#include "model/property.hpp"

namespace partialmodel::java {

/// A place on a thread's paths where it can wait for another thread.
struct Blocking {
    /// `synchronized`, or a library's method.
    std::string what;
    /// Whether it is only ever the inner working of a method that a protocol governs.
    bool isInProtocol = true;
};

/// Adds those of one thread. A call that a protocol itself governs is none.
void findBlocking(const CallGraph& graph, const std::deque<Point>& flow, std::map<Place, Blocking>& found);

/// Those in any method for which `passes` holds, on a path or not. To wait for a thread or a task does not count.
std::map<Place, Blocking> findLocking(const Hierarchy& hierarchy, bool (*passes)(const Method&));

/// Whether a property can come to fail when a thread stops for ever.
bool needsThreadsToMove(const model::Property& property);

} // namespace partialmodel::java
