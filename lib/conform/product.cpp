#include "conform/product.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::java {
namespace {

using logic::DesignSpace;
using logic::noDesigns;
using NodeId = Product::NodeId;

struct Edge {
    NodeId from;
    NodeId to;
    DesignSet designs;
    /// A path that takes such edges for ever never ends. Any other loop is taken to end.
    bool isLasting;
};

/// Emerson and Lei's fixpoint, with a set of designs for each node: where can a path reach one of `goals`, or take
/// lasting edges for ever?
std::vector<DesignSet> surviving(DesignSpace& space, const std::vector<Edge>& edges,
                                 const std::vector<DesignSet>& goals) {
    std::vector<std::vector<const Edge*>> arriving(goals.size());
    std::vector<std::vector<const Edge*>> leaving(goals.size());
    std::set<NodeId> all;
    for (const Edge& edge : edges) {
        space.budget().tick(10);
        arriving[edge.to].push_back(&edge);
        leaving[edge.from].push_back(&edge);
    }
    for (NodeId node = 0; node < std::ssize(goals); ++node) {
        space.budget().tick(10);
        all.insert(all.end(), node);
    }
    // Updates each node from its successors until nothing changes.
    const auto settle = [&](std::vector<DesignSet>& sets, auto valueAfter, auto combine) {
        for (std::set<NodeId> open = all; !open.empty();) {
            const NodeId node = open.extract(std::prev(open.end())).value();
            space.budget().tick(20 * (1 + leaving[node].size()));
            DesignSet value = goals[node];
            for (const Edge* edge : leaving[node]) {
                value = space.either(value, space.both(edge->designs, valueAfter(*edge)));
            }
            value = combine(sets[node], value);
            if (std::exchange(sets[node], value) != value) {
                std::ranges::transform(arriving[node], std::inserter(open, open.end()), &Edge::from);
            }
        }
    };
    const auto meet = [&](DesignSet a, DesignSet b) { return space.both(a, b); };
    for (std::vector<DesignSet> alive(goals.size(), logic::allDesigns);;) {
        settle(
            alive, [&](const Edge& edge) { return alive[edge.to]; }, meet);
        std::vector<DesignSet> next(goals.size(), noDesigns);
        settle(
            next, [&](const Edge& edge) { return (edge.isLasting ? alive : next)[edge.to]; },
            [](DesignSet, DesignSet value) { return value; });
        if (next == alive) {
            return alive;
        }
        alive = std::move(next);
    }
}

} // namespace

template <class Visit>
void Product::take(NodeId from, const std::optional<Callee>& call, Visit visit) {
    const Node& node = nodes_[from];
    DesignSet left = node.designs;
    if (!call) {
        visit(node.stage, left);
        return;
    }
    for (const auto& [stage, designs] : rounds_.after(node.stage, *call, node.point->op->outcome, left)) {
        left = space_.minus(left, designs);
        visit(stage, designs);
    }
    // A design in which the thread does not start with a call does not start at that method.
    if (node.point->routine != CallGraph::root) {
        depart(left, {{from, call}, node.stage, true});
    }
}

template <class Visit>
void Product::resume(NodeId caller, const Point::Descent& descent, DesignSet designs, NodeId endId, Visit visit) {
    const Node& node = nodes_[caller];
    const Node& end = nodes_[endId];
    space_.budget().tick(1 + descent.returns.size());
    const DesignSet passing = space_.both(designs, end.designs);
    // A call that throws has not taken effect, unless it has made kept calls of its own.
    const bool isUndone = descent.kept && end.point->end != returned && end.stage == frames_[end.frame].stage;
    for (const auto& [outcome, to] : descent.returns) {
        if (outcome == end.point->end && passing != noDesigns) {
            visit(nodeFor(node.frame, to, isUndone ? node.stage : end.stage), passing,
                  Link{caller, isUndone ? std::nullopt : descent.kept, endId});
        }
    }
}

template <class Visit>
void Product::forEachStep(NodeId id, Visit visit) {
    const Node& node = nodes_[id];
    for (const Point::Move& move : node.point->moves) {
        if (limits_.guesses || !move.isGuess) {
            take(id, move.kept, [&](StageId stage, DesignSet designs) {
                visit(nodeFor(node.frame, move.to, stage), designs, Link{id, move.kept, none, move.throws});
            });
        }
    }
    for (const Point::Descent& descent : node.point->descents) {
        if (!limits_.guesses && descent.isGuess) {
            continue;
        }
        take(id, descent.kept, [&](StageId stage, DesignSet designs) {
            const std::size_t frame = frameFor(descent.start, stage);
            frames_[frame].callers[{id, &descent}] = designs;
            visit(nodeFor(frame, descent.start, stage), designs,
                  Link{.from = id, .kept = descent.kept, .descends = true});
            // A recursive call may add ends meanwhile, and those come back by themselves.
            for (std::size_t end = 0, count = frames_[frame].ends.size(); end < count; ++end) {
                resume(id, descent, designs, frames_[frame].ends[end], visit);
            }
        });
    }
}

Product::Product(const std::deque<Point>& flow, Rounds& rounds, DesignSet designs, Limits limits)
    : flow_(flow), rounds_(rounds), space_(rounds.space()), limits_(limits) {
    const auto visit = [&](NodeId to, DesignSet taking, const Link& link) { reach(to, taking, link); };
    for (const auto& [stage, starting] : rounds.start(designs)) {
        reach(nodeFor(frameFor(0, stage), 0, stage), starting, {});
    }
    for (; !open_.empty() && departures_.size() < limits.departures; open_.pop_front()) {
        const NodeId id = open_.front();
        nodes_[id].isOpen = false;
        if (!nodes_[id].point->end) {
            forEachStep(id, visit);
            continue;
        }
        for (const auto& [caller, entering] : frames_[nodes_[id].frame].callers) {
            resume(caller.first, *caller.second, entering, id, visit);
        }
    }
}

std::size_t Product::frameFor(PointId start, StageId stage) {
    const auto [entry, isNew] = frameIds_.try_emplace({start, stage}, frames_.size());
    if (isNew) {
        frames_.push_back({stage});
    }
    return entry->second;
}

NodeId Product::nodeFor(std::size_t frame, PointId point, StageId stage) {
    space_.budget().tick(10);
    const auto fresh = static_cast<std::uint32_t>(nodes_.size());
    const std::uint32_t id =
        nodeIds_.findOrAdd(mix(mix(frame, std::uint64_t{point} << 32U), stage), fresh, [&](std::uint32_t known) {
            return nodes_[known].frame == frame && nodes_[known].point == &flow_[point] && nodes_[known].stage == stage;
        });
    if (id == fresh) {
        nodes_.push_back({frame, &flow_[point], stage});
    }
    return static_cast<NodeId>(id);
}

void Product::reach(NodeId id, DesignSet designs, const Link& link) {
    Node& node = nodes_[id];
    if (node.point->end && node.point->routine == CallGraph::root) {
        depart(space_.minus(designs, rounds_.atRest(node.stage)), {link, node.stage});
    }
    const DesignSet before = std::exchange(node.designs, space_.either(node.designs, designs));
    if (node.designs == before) {
        return;
    }
    if (before == noDesigns) {
        node.link = link;
        if (node.point->end) {
            frames_[node.frame].ends.push_back(id);
        }
    }
    if (!std::exchange(node.isOpen, true)) {
        open_.push_back(id);
    }
}

void Product::depart(DesignSet designs, const Departure& departure) {
    departed_ = space_.either(departed_, designs);
    if (designs != noDesigns &&
        recorded_.emplace(departure.link.from, departure.link.through, departure.link.kept).second) {
        departures_.push_back(departure);
    }
}

DesignSet Product::conforming() const {
    std::vector<DesignSet> makingRound;
    for (const Node& node : nodes_) {
        space_.budget().tick();
        if (rounds_.stage(node.stage).hasMadeRound) {
            makingRound.push_back(node.designs);
        }
    }
    return space_.minus(space_.any(std::move(makingRound)), departed_);
}

DesignSet Product::followed() {
    if (!followed_) {
        followed_ = findFollowed();
    }
    return *followed_;
}

/// Most paths that follow a thread end with it, and then endless ones need not be looked for.
DesignSet Product::findFollowed() {
    DesignSet makingRound = noDesigns;
    DesignSet ending = noDesigns;
    for (const Node& node : nodes_) {
        space_.budget().tick();
        if (rounds_.stage(node.stage).hasMadeRound) {
            makingRound = space_.either(makingRound, node.designs);
            if (node.point->end && node.point->routine == CallGraph::root) {
                ending = space_.either(ending, space_.both(node.designs, rounds_.atRest(node.stage)));
            }
        }
    }
    const DesignSet known = space_.either(ending, conforming());
    return known == makingRound ? known : space_.either(known, findEndless());
}

DesignSet Product::findEndless() {
    const auto hasMadeRound = [&](NodeId id) { return rounds_.stage(nodes_[id].stage).hasMadeRound; };
    std::vector<Edge> edges;
    std::vector<DesignSet> goals(nodes_.size(), noDesigns);
    for (NodeId id = 0; id < std::ssize(goals); ++id) {
        const Node& node = nodes_[id];
        const Point& point = *node.point;
        if (!hasMadeRound(id)) {
            continue;
        }
        if (!point.end && point.moves.empty() && point.descents.empty()) {
            goals[id] = node.designs;
        }
        forEachStep(id, [&](NodeId to, DesignSet designs, const Link& link) {
            edges.push_back({id, to, designs,
                             link.kept || link.descends || link.through != none || point.op->kind == OpKind::Forever});
        });
    }
    return space_.any(surviving(space_, edges, goals));
}

DesignSet Product::nearest(DesignSet designs) const {
    for (const Node& node : nodes_) {
        space_.budget().tick();
        const DesignSet reaching = space_.both(designs, node.designs);
        if (node.link.kept && reaching != noDesigns) {
            designs = reaching;
        }
    }
    return designs;
}

} // namespace partialmodel::java
