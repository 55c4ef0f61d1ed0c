#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <array>

namespace partialmodel::api {

/// Two systems over one set of decisions.
class ModelPair {
public:
    /// With `sharing`, decisions of the same name are one decision, and it throws `InputError` if their values differ.
    ModelPair(const model::PartialModel& first, const model::PartialModel& second, bool sharing, const Budget& budget);

    /// The decisions, the constraints and the processes of both. The processes of one share no action with the other's.
    model::PartialModel both;
    /// Each system's own network, with its processes minimised. Their guards are those of `both`.
    std::array<model::Network, 2> networks;

    /// A design of `both`, as each of the two models knows it.
    std::array<logic::Valuation, 2> split(const logic::Valuation& design) const;

private:
    std::size_t decisionsOfFirst_;
    /// The place in `both` of each decision of the second model.
    std::vector<logic::VariableId> placeOf_;
};

} // namespace partialmodel::api
