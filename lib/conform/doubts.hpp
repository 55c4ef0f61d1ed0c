#pragma once

#include "conform/flow.hpp"

namespace partialmodel::java {

/// A call on a thread's paths that could be, or could lead to, a kept call, and that cannot be resolved.
struct Doubt {
    Place at;
    std::string message;
    /// The kept calls at stake. Empty where any may be, as with reflection.
    std::set<Callee> calls;
    /// The receiver is one of several known instances, and each is a path. That matters only if one of them departs.
    bool isCovered = false;
    /// What it has in common with others, if not its whole message.
    std::string cause;
};

/// One for each place.
std::vector<Doubt> findDoubts(const CallGraph& graph, const std::deque<Point>& flow, const std::string& thread);

/// Where many have one cause, the first stands for them all.
std::vector<Doubt> groupByCause(std::vector<Doubt> doubts);

bool isGoverned(const Architecture& architecture, Callee callee);

/// Such as `a.x, b.y or c.z`, cut short if there are many.
std::string listCalls(const Cast& cast, const std::set<Callee>& calls);

} // namespace partialmodel::java
