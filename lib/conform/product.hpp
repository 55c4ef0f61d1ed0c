#pragma once

#include "conform/flow.hpp"
#include "conform/rounds.hpp"
#include "support/hash.hpp"

namespace partialmodel::java {

/// Runs a thread's code against its model, in a whole set of designs at once.
///
/// This is the tabulation of Reps, Horwitz and Sagiv (POPL 1995): a routine is explored once for each stage at which it
/// is entered, and its callers share what becomes of that stage, so recursion needs no bound. Each node carries the
/// designs in which it is reached.
class Product {
public:
    using NodeId = std::int32_t;

    /// One step into a node.
    struct Link {
        NodeId from = none;
        std::optional<Callee> kept;
        /// If the step passes through a routine, the node at which that ends.
        NodeId through = none;
        bool throws = false;
        bool descends = false;
    };
    struct Node {
        std::size_t frame = 0;
        const Point* point = nullptr;
        StageId stage = 0;
        DesignSet designs = logic::noDesigns;
        /// The step that first reached it, which is right for all its designs if there is only one.
        Link link;
        bool isOpen = false;
    };
    /// A call that the thread cannot make at `stage` or, unless `isCall`, an end of the thread within a round.
    struct Departure {
        Link link;
        StageId stage = 0;
        bool isCall = false;
    };

    struct Limits {
        /// Whether to take the steps that rest on a call which could not be resolved.
        bool guesses = true;
        /// The search stops after this many departures, and is then good for nothing else.
        std::size_t departures = std::numeric_limits<std::size_t>::max();
    };

    Product(const std::deque<Point>& flow, Rounds& rounds, DesignSet designs, Limits limits);

    /// The designs in which no path departs, and one makes a round.
    DesignSet conforming() const;
    /// The designs in which some path makes a round and follows the thread.
    DesignSet followed();
    /// Those of `designs` that the code follows for longest.
    DesignSet nearest(DesignSet designs) const;

    const Node& node(NodeId id) const { return nodes_[id]; }
    const std::vector<Departure>& departures() const { return departures_; }

private:
    struct Frame {
        StageId stage = 0;
        std::vector<NodeId> ends;
        /// With the designs in which each enters.
        std::map<std::pair<NodeId, const Point::Descent*>, DesignSet> callers;
    };

    std::size_t frameFor(PointId start, StageId stage);
    NodeId nodeFor(std::size_t frame, PointId point, StageId stage);
    void reach(NodeId id, DesignSet designs, const Link& link);
    /// These call `visit(node, designs, link)`, but for `take`, which calls `visit(stage, designs)`.
    template <class Visit>
    void take(NodeId from, const std::optional<Callee>& call, Visit visit);
    template <class Visit>
    void forEachStep(NodeId id, Visit visit);
    template <class Visit>
    void resume(NodeId caller, const Point::Descent& descent, DesignSet designs, NodeId endId, Visit visit);
    void depart(DesignSet designs, const Departure& departure);
    DesignSet findFollowed();
    DesignSet findEndless();

    const std::deque<Point>& flow_;
    Rounds& rounds_;
    logic::DesignSpace& space_;
    Limits limits_;
    std::deque<Node> nodes_;
    std::deque<Frame> frames_;
    std::map<std::pair<PointId, StageId>, std::size_t> frameIds_;
    IndexTable nodeIds_;
    std::deque<NodeId> open_;
    DesignSet departed_ = logic::noDesigns;
    std::optional<DesignSet> followed_;
    std::vector<Departure> departures_;
    std::set<std::tuple<NodeId, NodeId, std::optional<Callee>>> recorded_;
};

} // namespace partialmodel::java
