#pragma once

#include "engine/liveness/liveness.hpp"
#include "engine/walk/random_walk.hpp"

namespace partialmodel::engine {

/// Asks for a single bad state that satisfies the network's invariants. If there is none, that is a proof for all
/// designs and all depths. If there is one, a walk towards it may show that it is real. For liveness, a bad state is
/// one of a violating recurrent set. Not for safety formulas.
class InvariantProver {
public:
    /// There are no `walks` for a formula.
    InvariantProver(const Context& context, DesignSet designs, RandomWalk* walks);

    /// With the cheapest invariants only.
    Answer tryFirst();
    /// Goes on with pairs and traps.
    Answer tryHarder();
    /// Before either: takes the reachable states, which a search finds, as one more invariant. False if it fails.
    bool addReachedStates(DesignSet designs);

private:
    Answer attempt(bool walk);
    logic::Formula violatesLiveness();

    std::optional<model::Property> rewritten_;
    std::optional<Task> rewrittenTask_;
    Context context_;
    const Task& task_;
    RandomWalk* walks_;
    std::optional<Ranking> ranking_;
    Candidates candidates_;
    logic::Formula reachedStates_ = logic::always;

    /// The kinds of bad state that are not yet ruled out. The last is tried first.
    std::vector<std::function<logic::Formula()>> goals_;
    std::optional<logic::Literal> goal_;
    model::GlobalState candidate_;
};

/// The evidence that a liveness property holds in these designs, if the prover finds it. Its variables are those of the
/// property `withPendingFluents`. If it `searches`, the reachable states are the invariant.
SharedInvariant livenessEvidence(const Context& context, DesignSet designs, bool searches);

/// The cheapest invariants, and walks in designs picked at random. It answers Unknown if they do not settle it.
std::unique_ptr<Engine> makeInvariantsAndWalks(const Context& context);
/// The same with pairs and traps, and with walks only towards the solver's candidates.
std::unique_ptr<Engine> makeAllInvariants(const Context& context);

} // namespace partialmodel::engine
