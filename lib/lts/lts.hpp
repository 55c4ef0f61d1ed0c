#pragma once

#include "support/budget.hpp"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace partialmodel::lts {

using State = std::uint32_t;
using Label = std::uint32_t;

inline constexpr State noState = ~State{0};

inline constexpr Label tau = 0;
/// A mark is a loop on a state that says what kind of state it is, so that equivalences keep it like any action.
inline constexpr Label endMark = 1;
inline constexpr Label errorMark = 2;
inline constexpr Label divergenceMark = 3;
inline constexpr Label startMark = 4;
inline constexpr Label firstAction = 5;

constexpr bool isMark(Label label) {
    return label != tau && label < firstAction;
}

/// The most transitions that a state space may have.
inline constexpr std::size_t maxEdges = 2'000'000'000;

/// A result would pass one of this layer's stated limits, which the message names.
class TooLarge : public Interrupted {
public:
    using Interrupted::Interrupted;
};

struct Edge {
    Label label = tau;
    State to = 0;
    auto operator<=>(const Edge&) const = default;
};

/// A labelled transition system without guards, at eight bytes a transition. It is built a state at a time.
class Lts {
public:
    State start = 0;

    /// Adds an edge to the state that the next `closeState` completes.
    void add(Label label, State to) { edges_.push_back({label, to}); }
    void closeState();

    State size() const { return static_cast<State>(first_.size() - 1); }
    std::size_t edgeCount() const { return edges_.size(); }
    /// Ascending, so `tau` comes first, and without repeats.
    std::span<const Edge> leaving(State state) const {
        return {edges_.data() + first_[state], edges_.data() + first_[state + 1]};
    }
    std::span<const Edge> leaving(State state, Label label) const;
    bool has(State state, Label label) const { return !leaving(state, label).empty(); }
    bool uses(Label label) const;
    /// The first state with this mark.
    std::optional<State> marked(Label mark) const;

    /// Every edge turned round.
    Lts reversed(const Budget& budget) const;
    /// Adds a copy of another system's states, and returns the number of its start.
    State append(const Lts& other);

private:
    std::vector<std::uint32_t> first_{0};
    std::vector<Edge> edges_;
};

/// Divides states into classes numbered from 0.
struct Classes {
    std::vector<State> of;
    State count = 0;

    /// Each of this many states alone.
    static Classes discrete(State size);
    /// Joins the classes that `coarser`, which divides this one's classes, puts together.
    Classes then(const Classes& coarser) const;
    /// The lowest state of each class.
    std::vector<State> representatives() const;
};

enum class TauLoops : std::uint8_t { Keep, Drop, MarkAsDivergence };

/// One state for each class, with the edges of all its members.
Lts quotient(const Lts& lts, const Classes& classes, TauLoops loops, const Budget& budget);

/// Adds to `states` all that they reach by `tau`. Keeps its scratch space between calls.
class TauClosure {
public:
    TauClosure(const Lts& lts, const Budget& budget) : lts_(lts), budget_(budget), seen_(lts.size()) {}
    /// Also drops repeats.
    void close(std::vector<State>& states);

private:
    const Lts& lts_;
    const Budget& budget_;
    std::vector<std::uint8_t> seen_;
};

/// Calls `visit(label, targets)` for each label of `edges`, in ascending order. Sorts `edges`.
template <class Visit>
void forEachLabel(std::vector<Edge>& edges, Visit visit) {
    std::sort(edges.begin(), edges.end());
    std::vector<State> targets;
    for (std::size_t at = 0; at < edges.size();) {
        const Label label = edges[at].label;
        for (targets.clear(); at < edges.size() && edges[at].label == label; ++at) {
            targets.push_back(edges[at].to);
        }
        visit(label, targets);
    }
}

} // namespace partialmodel::lts
