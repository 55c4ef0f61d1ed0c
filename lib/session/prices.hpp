#pragma once

#include "model/designs.hpp"

namespace partialmodel::session {

/// A cost in whole units, so that sums are exact.
struct Prices {
    /// `setOf` reads the terms' conditions. Throws `InputError` if the weights have too many digits.
    Prices(const model::Cost& cost, logic::DesignSpace& space,
           const std::function<logic::DesignSet(logic::Formula)>& setOf);

    /// In the user's units.
    double of(const logic::DesignSpace& space, const logic::Valuation& design) const;
    /// Each decision at the lowest of its cheapest values.
    logic::Valuation cheapestValues(const logic::DesignSpace& space) const;

    /// The number of whole units in one of the user's.
    double scale = 1;
    std::int64_t constant = 0;
    /// For each decision, the price of each value from its lowest on. Empty if all are free.
    std::vector<std::vector<std::int64_t>> ofValues;
    /// The terms that depend on several decisions.
    std::vector<std::pair<logic::DesignSet, std::int64_t>> combined;
};

} // namespace partialmodel::session
