#pragma once

#include "conform/call_graph.hpp"

namespace partialmodel::java {

using PointId = std::uint32_t;
/// How a routine ends: by returning, or with one kind of exception.
using Outcome = std::uint32_t;
inline constexpr Outcome returned = 0;

/// An operation of a routine, with the exceptions that are being handled there. Or the routine's end after it.
struct Point {
    /// A step within the routine. It may pass over a call in which nothing is kept.
    struct Move {
        PointId to = 0;
        std::optional<Callee> kept;
        bool isGuess = false;
        bool throws = false;
        auto operator<=>(const Move&) const = default;
    };
    /// A call of a routine that matters. A kept call comes before those that its routine makes.
    struct Descent {
        PointId start = 0;
        std::optional<Callee> kept;
        bool isGuess = false;
        std::vector<std::pair<Outcome, PointId>> returns;
    };

    RoutineId routine = none;
    const Op* op = nullptr;
    /// Null where the operation calls nothing.
    const Site* site = nullptr;
    std::optional<Outcome> end;
    std::vector<Move> moves;
    std::vector<Descent> descents;
};

/// The paths of a thread, with every exception led to its handler. They start at point 0. The points of routines that
/// do not matter are listed too, but have no steps.
std::deque<Point> flowOf(const CallGraph& graph, const std::set<Callee>& reflectable);

} // namespace partialmodel::java
