#pragma once

#include "logic/design_space.hpp"

#include <queue>
#include <utility>

namespace partialmodel::logic {

/// The rank that visits nodes in the order in which their sets grow.
inline auto byArrival() {
    return [count = std::uint64_t{0}](std::uint32_t /*node*/) mutable { return count++; };
}

/// The one fixpoint for "which designs get from here to each node?", in a graph whose edges are guarded, such as one
/// process. `Reached` is a vector or a map from nodes to sets.
///
///     Reachability flow(space, reached);
///     flow.reach(start, allDesigns);
///     flow.run([&](std::uint32_t node, DesignSet designs) { /* call `flow.reach` for each edge */ });
template <class Reached>
class Reachability {
public:
    using Node = std::uint32_t;
    /// The waiting node of lowest rank goes first. A good order lets branches meet before the set is passed on.
    using Rank = std::function<std::uint64_t(Node)>;

    /// By default a node's number is its rank, since states are numbered roughly as they are reached.
    Reachability(DesignSpace& space, Reached& reached, Rank rank = {})
        : space_(space), reached_(reached), rank_(std::move(rank)) {}

    void reach(Node node, DesignSet designs) {
        space_.budget().tick(8);
        if (designs != noDesigns) {
            DesignSet& known = reached_[node];
            if (const DesignSet joined = space_.either(known, designs); std::exchange(known, joined) != joined) {
                revisit(node);
            }
        }
    }
    /// For a node whose set the caller has put in place.
    void revisit(Node node) { waiting_.emplace(rank_ ? rank_(node) : node, node); }

    /// Calls `visit(node, designs)` for each node whose set has grown, until none has or `stop` is called.
    template <class Visit>
    void run(Visit visit) {
        for (stopped_ = false; !waiting_.empty() && !stopped_;) {
            const Entry next = waiting_.top();
            while (!waiting_.empty() && waiting_.top() == next) {
                waiting_.pop();
            }
            visit(next.second, DesignSet{reached_[next.second]});
        }
    }
    void stop() { stopped_ = true; }

private:
    using Entry = std::pair<std::uint64_t, Node>;

    DesignSpace& space_;
    Reached& reached_;
    Rank rank_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting_;
    bool stopped_ = false;
};

} // namespace partialmodel::logic
