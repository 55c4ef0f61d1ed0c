#pragma once

#include "engine/engine.hpp"
#include "model/partial_model.hpp"

namespace partialmodel {

/// What the engines found for one result, about the network as it was written.
struct Proof {
    /// The property that it is about. Only its address is used, to tell another model's result.
    const model::Property* property = nullptr;
    /// For all designs if the verdict is True, else for the witness. Null if the method that proved it has none.
    engine::SharedInvariant invariant;
    std::optional<engine::Trace> counterexample;
};

} // namespace partialmodel
