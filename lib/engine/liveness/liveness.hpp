#pragma once

#include "engine/invariants/candidates.hpp"
#include "engine/liveness/events.hpp"

/// Two proofs of liveness that visit no states. Both take it as shown that ERROR is unreachable.
namespace partialmodel::engine {

/// Under fair choice: a ranking and paths which show that each process can get home, all at once, from every state.
/// That is often so. It has a solver to itself, whose goal is a fact, and so takes linear time on a ring.
std::optional<Ranking> findWaysHome(const Context& context, DesignSet designs);

/// Under fair choice: a ranking and paths which show that no terminal set is a violation, if it finds them. It starts
/// from the ways `home`, if they are known. The solver can be asked about nothing but this violation afterwards.
std::optional<Ranking> findRanking(const Context& context, Candidates& candidates, const Events& events,
                                   const std::optional<Ranking>& home);

/// Under any fairness: that the circuit's state lies in a fair recurrent set in which the events are as their bits say.
/// It overestimates, by new bits that guess the set's actions and locations.
logic::Formula inRecurrentSet(const Context& context, const LiveParts& live, const Events& events,
                              encode::StateCircuit& circuit);

} // namespace partialmodel::engine
