#pragma once

#include "encode/circuit.hpp"
#include "engine/live_parts.hpp"
#include "model/run.hpp"

namespace partialmodel::engine {

/// Facts that follow from a network's structure, about every state that the designs of a scope reach before ERROR.
/// Their conjunction is inductive.
class Invariants {
public:
    /// Starts with the designs in which each local state is reachable, and the linear invariants.
    Invariants(encode::StateCircuit& circuit, logic::Scope& scope);

    /// Adds what each two neighbours allow, and the linear invariants that this uncovers.
    void addPairs();
    /// Adds a trap that excludes this state, if there is one.
    bool addTrapAgainst(const model::GlobalState& state);

    /// It only ever grows at its end.
    const std::vector<logic::Formula>& facts() const { return facts_; }
    logic::Formula all() const { return circuit_.formulas.all(facts_); }
    const LiveParts& live() const { return live_; }

private:
    void addLocalAndLinear();

    encode::StateCircuit& circuit_;
    logic::DesignSpace& space_;
    LiveParts live_;
    std::vector<logic::Formula> facts_;
};

/// What induction and IC3 start from: the invariants with pairs hold, or ERROR has been reached.
logic::Formula networkInvariant(encode::Circuit& circuit, logic::Scope scope);

/// That the state lies in a terminal set, without ERROR, that misses a goal. It overestimates, by new bits that guess
/// the set's actions and local states. So where it contradicts the invariants, there is no such set.
logic::Formula mayStarve(const model::Progress& progress, const LiveParts& live, encode::StateCircuit& circuit);

} // namespace partialmodel::engine
