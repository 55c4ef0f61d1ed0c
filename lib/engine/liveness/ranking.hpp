#pragma once

#include "engine/inductive_invariant.hpp"
#include "engine/invariants/live_parts.hpp"

namespace partialmodel::engine {

/// For each process, the strongly connected component of each location, by its live transitions.
using LocalComponents = std::vector<std::vector<std::uint32_t>>;
LocalComponents localComponents(const LiveParts& live, const Budget& budget);

/// Each of the first `processes` has a home in each component that it cannot leave, and a location's height is its
/// distance from a home. Processes with many partners come first, so that a step of a server or a coordinator counts
/// as descent whatever it does to the clients.
Ranking rankingOf(const LiveParts& live, const LocalComponents& components, std::size_t processes);

/// Says in which states a sequence of actions can be taken. Each process follows its own part, so the answer is a
/// conjunction over the few processes that take part, and holds wherever the others are.
class PathRules {
public:
    struct Rule {
        logic::Formula follows;
        /// That it can be followed to a state of lower rank.
        logic::Formula descends;
    };

    /// All must outlive it.
    PathRules(const Ranking& ranking, encode::StateCircuit& circuit, logic::Scope& scope);

    Rule of(std::span<const model::ActionId> path);

private:
    /// From which location a process can get to which, and in which designs.
    using Ways = std::map<std::pair<model::StateId, model::StateId>, logic::Formula>;

    Ways waysOf(model::ProcessId id, const std::vector<model::ActionId>& actions);
    logic::Formula startsAny(model::ProcessId id, const Ways& ways, std::int64_t mostRise);

    const Ranking& ranking_;
    encode::StateCircuit& circuit_;
    logic::Scope& scope_;
    std::vector<std::size_t> placeInOrder_;
    std::vector<std::vector<model::ProcessId>> participants_;
    std::map<std::pair<model::ProcessId, model::ActionId>, std::vector<model::StateId>> sources_;
};

} // namespace partialmodel::engine
