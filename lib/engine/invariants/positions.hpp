#pragma once

#include "encode/state_circuit.hpp"

namespace partialmodel::engine {

/// The truth of each propositional node at the position that follows some actions from the circuit's state. With no
/// actions it is the idle position. `nodes` are the violation's, and maybe more. The circuit may be another formula's,
/// if that has all the fluents.
std::vector<logic::Formula> truthAfter(std::span<const model::ActionId> actions, std::span<const ltl::Node> nodes,
                                       const ltl::Violation& violation, encode::StateCircuit& circuit);

/// For an invariant, `[]p`: that the circuit's state, or one step from it, is a position at which p is false.
logic::Formula badPositionNear(const ltl::Violation& violation, encode::StateCircuit& circuit, const Budget& budget);

} // namespace partialmodel::engine
