#pragma once

#include "certify/verify/vocabulary.hpp"
#include "engine/engine.hpp"
#include "model/designs.hpp"

namespace partialmodel::proof {

/// An engine's invariant of a task on the subject's network, in the verifier's variables.
Invariant restate(const Subject& subject, const engine::Task& task, const engine::InductiveInvariant& found,
                  const Budget& budget);

/// A violation in this design, which is `known` if that is given, and, with `cover`, more until every design has one.
/// If that fails, `claim.missing` says why. May throw `Interrupted`, and keeps the traces found by then.
void addTraces(const Subject& subject, const engine::Task& task, const logic::Valuation& design,
               const engine::Trace* known, bool cover, Claim& claim, const Budget& budget);

} // namespace partialmodel::proof
