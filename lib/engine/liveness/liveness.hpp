#pragma once

#include "engine/invariants/candidates.hpp"
#include "engine/liveness/events.hpp"

/// Two proofs of liveness that visit no states. Both take it as shown that ERROR is unreachable.
namespace partialmodel::engine {

/// Under fair choice: a ranking and paths which show that no terminal set is a violation, if it finds them.
std::optional<Ranking> findRanking(const Context& context, Candidates& candidates, const Events& events);

/// Under any fairness: that the circuit's state lies in a fair recurrent set in which the events are as their bits say.
/// It overestimates, by new bits that guess the set's actions and locations.
logic::Formula inRecurrentSet(const Context& context, const LiveParts& live, const Events& events,
                              encode::StateCircuit& circuit);

} // namespace partialmodel::engine
