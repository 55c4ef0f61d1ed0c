#pragma once

#include "engine/invariants/store.hpp"

namespace partialmodel::engine {

/// The shared facts of a network, as formulas over one circuit's bits. Their conjunction is inductive.
class Invariants {
public:
    /// Starts with the basic facts. The circuit and the scope must outlive it.
    Invariants(const Context& context, encode::StateCircuit& circuit, logic::Scope& scope);

    /// Adds the facts about pairs, and the traps that are known so far.
    void addPairs();
    /// After `addPairs`: adds a trap that excludes this state, if there is one.
    bool addTrapAgainst(const model::GlobalState& state);

    /// It only ever grows at its end.
    const std::vector<logic::Formula>& facts() const { return facts_; }
    logic::Formula all() const { return circuit_.formulas.all(facts_); }
    const LiveParts& live() const { return *live_; }

    /// The facts and `more` as evidence. For a formula, pass the whole circuit as well.
    SharedInvariant asEvidence(logic::Formula more = logic::always, const encode::Circuit* whole = nullptr) const;

private:
    void add(const StructuralFacts& facts);
    void addNewTraps();

    encode::StateCircuit& circuit_;
    logic::Scope& scope_;
    const Budget& budget_;
    std::size_t largestSum_;
    std::shared_ptr<KnownInvariants> known_;
    const LiveParts* live_ = nullptr;
    std::vector<logic::Formula> facts_;
    /// The facts that are sums.
    std::map<logic::Formula, const LinearInvariant*> sums_;
    std::size_t trapsAdded_ = 0;
};

/// What k-induction and IC3 assume of every state: the invariants with pairs hold, or ERROR has been reached.
class GivenInvariant {
public:
    GivenInvariant(const Context& context, encode::Circuit& circuit, DesignSet designs);

    logic::Formula formula() const { return formula_; }
    /// With `more`, which completes it to an inductive invariant that allows no violation.
    SharedInvariant asEvidence(logic::Formula more) const;

private:
    encode::Circuit& circuit_;
    logic::Scope scope_;
    /// Not for a program.
    std::optional<Invariants> invariants_;
    logic::Formula formula_;
};

} // namespace partialmodel::engine
