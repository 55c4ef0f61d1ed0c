#pragma once

#include "encode/unrolling.hpp"
#include "engine/invariants/invariants.hpp"
#include "engine/walk/random_walk.hpp"

namespace partialmodel::engine {

/// Asks for a single bad state that satisfies the network's invariants. If there is none, that is a proof for all
/// designs and all depths. If there is one, a walk towards it may show that it is real. Not for temporal formulas.
class InvariantProver {
public:
    InvariantProver(const Context& context, DesignSet designs, RandomWalk& walks);

    /// With the cheapest invariants only.
    Answer tryFirst();
    /// Goes on with pairs and traps.
    Answer tryHarder();

private:
    Answer attempt(bool walk);

    Context context_;
    const Task& task_;
    RandomWalk& walks_;
    logic::Scope scope_;
    encode::StateCircuit circuit_;
    Invariants invariants_;
    std::unique_ptr<logic::Solver> solver_;
    logic::OrderEncoding decisions_;
    encode::Frame frame_;
    std::size_t factsRequired_ = 0;
    /// The kinds of bad state that are not yet ruled out. The last is tried first.
    std::vector<std::function<logic::Formula()>> goals_;
    std::optional<logic::Literal> goal_;
    model::GlobalState candidate_;
};

/// The cheapest invariants, and walks in designs picked at random. It answers Unknown if they do not settle it.
std::unique_ptr<Engine> makeInvariantsAndWalks(const Context& context);
/// The same with pairs and traps, and with walks only towards the solver's candidates.
std::unique_ptr<Engine> makeAllInvariants(const Context& context);

} // namespace partialmodel::engine
