#pragma once

#include "encode/unrolling.hpp"
#include "engine/invariants/invariants.hpp"

namespace partialmodel::engine {

/// A design and a state that the invariants allow, and that may or may not be reachable.
struct Candidate {
    logic::Valuation design;
    model::GlobalState state;
    /// Of all the circuit's variables.
    logic::Valuation values;
};

/// A SAT solver that holds one state of a network, in some of a set of designs, and the network's invariants.
class Candidates {
public:
    /// The context's task must outlive it.
    Candidates(const Context& context, DesignSet designs, logic::Workload workload);

    encode::StateCircuit& circuit() { return circuit_; }
    logic::Scope& scope() { return scope_; }
    const Invariants& invariants() const { return invariants_; }
    Statistics statistics() const { return sizeOf(*solver_, 0); }

    /// A literal under which the formula must hold. More can be required under it.
    logic::Literal newGoal(logic::Formula formula);
    void require(logic::Formula formula, logic::Literal goal) { frame_.require(formula, goal); }
    std::optional<Candidate> find(logic::Literal goal);

    /// Adds the invariants about pairs. Returns false if they are there already.
    bool addPairs();
    /// Adds the pairs or else a trap that excludes a state. Returns false if there is none, or too many are there.
    bool strengthenAgainst(const model::GlobalState& state);

private:
    logic::Scope scope_;
    encode::StateCircuit circuit_;
    Invariants invariants_;
    std::unique_ptr<logic::Solver> solver_;
    logic::OrderEncoding decisions_;
    encode::Frame frame_;
    std::size_t factsRequired_ = 0;
    bool hasPairs_ = false;
    std::size_t trapsLeft_;
};

} // namespace partialmodel::engine
