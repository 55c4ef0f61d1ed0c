#pragma once

#include "session/prices.hpp"

namespace partialmodel::session {

/// Finds the cheapest design of a set that only ever shrinks. It is of no more use once it has thrown `Interrupted`.
class Optimiser {
public:
    virtual ~Optimiser() = default;
    /// `within` is a part of the set of the last call.
    virtual std::optional<logic::Valuation> cheapest(logic::DesignSet within) = 0;
    virtual void exclude(const logic::Valuation& design) = 0;
};

/// A shortest path through the diagram, in one pass. Φ_M must be a diagram, and the prices have no combined terms.
std::unique_ptr<Optimiser> makeShortestPath(model::Designs& designs, const Prices& prices);
/// A core-guided search with the SAT solver, for any constraints and prices.
std::unique_ptr<Optimiser> makeMaxSat(const model::PartialModel& model, logic::DesignSpace& space,
                                      const Prices& prices);

} // namespace partialmodel::session
