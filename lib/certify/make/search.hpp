#pragma once

#include "certify/verify/vocabulary.hpp"
#include "engine/engine.hpp"
#include "model/designs.hpp"

namespace partialmodel::proof {

/// A property that is known to hold, in one design or else in all.
struct Goal {
    const Subject& subject;
    const engine::Task& task;
    std::optional<logic::Valuation> design;
};

/// Three ways to an inductive invariant, on the network as it was written. Null means that this way leads to none.
/// All may throw `Interrupted`.
std::optional<Invariant> invariantFromStructure(const Goal& goal, const Budget& budget);
std::optional<Invariant> invariantFromIc3(const Goal& goal, const Budget& budget);
std::optional<Invariant> invariantFromReachableStates(const Goal& goal, const Budget& budget);

/// A violation in this design and, with `cover`, more until every design has one. If that fails, `claim.missing` says
/// why. May throw `Interrupted`, and keeps the traces found by then.
void addTraces(const Subject& subject, const engine::Task& task, const logic::Valuation& design, bool cover,
               Claim& claim, const Budget& budget);

/// How the engines' view of a formula lines up with the verifier's, which has the same shape.
struct Alignment {
    Alignment(const engine::Task& task, const Vocabulary& words);

    /// For each of the task's processes, with the fluents' observers.
    std::vector<logic::VariableId> variableOfProcess;
    /// For each node of the task's violation that can be owed, that it is.
    std::map<ltl::NodeId, Formula> owed;
};

} // namespace partialmodel::proof
