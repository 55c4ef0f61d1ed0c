#pragma once

#include "model/simulator.hpp"

#include <limits>
#include <random>

namespace partialmodel::engine {

/// Plans a way to some actions and locations as if a process stayed in every location that it has reached (Hoffmann and
/// Nebel, "The FF planning system", 2001). That takes one pass over the transitions. The real network can usually
/// follow most of the plan, and a new one is made from where it gets stuck.
class RelaxedPlan {
public:
    struct Step {
        model::ActionId action;
        /// The move that the step is there for, if any.
        std::optional<model::Move> move;
    };
    static constexpr double unreachable = std::numeric_limits<double>::infinity();

    explicit RelaxedPlan(const model::Simulator& simulator);

    /// Starts an empty plan from the simulator's state. Actions get random lengths, so that plans vary.
    void measure(std::mt19937_64& random);
    double cost(model::ActionId action) const { return actions_[action].cost; }

    /// Each adds the steps that lead there, unless it is unreachable.
    void want(model::ActionId action);
    void want(model::ProcessId process, model::StateId location);
    const std::vector<Step>& steps() const { return steps_; }

private:
    using PlaceId = std::uint32_t;
    static constexpr std::uint32_t none = ~std::uint32_t{0};
    /// A location of a process.
    struct Place {
        double cost = unreachable;
        model::ActionId action = 0;
        PlaceId from = none;
        bool isPlanned = false;
    };
    struct Edge {
        const model::Transition* transition;
        model::ProcessId process;
        /// Its process's entry in `sources_`.
        std::uint32_t party;
        /// The next edge that waits for the same action.
        std::uint32_t next = none;
    };
    struct Action {
        double cost = unreachable;
        /// The participants that have reached a place that offers it.
        std::size_t offering = 0;
        std::uint32_t waiting = none;
        bool isPlanned = false;
    };

    void follow(const Edge& edge);
    void planFor(PlaceId goal);

    const model::Simulator& simulator_;
    std::vector<PlaceId> firstPlace_;
    std::vector<std::uint32_t> firstEdge_;
    std::vector<Edge> edges_;
    std::vector<std::uint32_t> firstParty_;
    /// For each action and participant, the cheapest place that offers it.
    std::vector<PlaceId> sources_;
    std::vector<Place> places_;
    std::vector<Action> actions_;
    std::vector<std::pair<double, PlaceId>> queue_;
    std::vector<Step> steps_;
};

} // namespace partialmodel::engine
