#pragma once

#include "conform/flow.hpp"

namespace partialmodel::java {

struct CallState {
    /// Whether the entry method may end here.
    bool mayEnd = false;
    std::map<Callee, std::size_t> next;
    auto operator<=>(const CallState&) const = default;
};

/// The smallest deterministic automaton, from state 0, of the kept calls on a flow's paths. A recursion becomes loops,
/// which allow more than the code does. Throws `InputError` past its limit of size.
std::vector<CallState> callAutomaton(const std::deque<Point>& flow, const Budget& budget);

} // namespace partialmodel::java
