#pragma once

#include "archface/flow.hpp"
#include "archface/guard_space.hpp"

namespace partialmodel::archface {

/// The most transitions that all threads and protocols together may have.
inline constexpr std::size_t maxTransitions = 10'000'000;

/// A behaviour's states and guarded transitions, before its calls are given actions.
struct Automaton {
    /// In place of an action: a thread commits to a branch.
    static constexpr model::ActionId tau = ~model::ActionId{0};

    /// The first is the start.
    std::vector<model::LocalState> states;
    /// The `action` of each is `tau`, or the node of its call.
    std::vector<model::Transition> transitions;
    /// As in `Architecture::Thread`.
    std::vector<logic::Formula> betweenRounds;
    /// The states that stand for nodes.
    std::unordered_map<Flow::NodeId, model::StateId> stateOf;
};

/// For each node, the designs in which some path leads to it.
std::vector<logic::DesignSet> reachability(const Flow& flow, GuardSpace& space);

/// A state is the start, or the node after a call or a `tau`. Its transitions are the calls and choices that lie
/// beyond any number of forks, each guarded by the way there. A protocol passes through choices as through forks.
/// Gives up, with no result, beyond `limit` transitions.
std::optional<Automaton> automatonOf(const Flow& flow, model::Role role, GuardSpace& space, std::size_t limit);

} // namespace partialmodel::archface
