#pragma once

#include "logic/design_space.hpp"
#include "model/network.hpp"

#include <optional>

namespace partialmodel::model {

/// A step from a state.
struct Successor {
    ActionId action;
    /// The designs that have this step. Never `noDesigns`.
    logic::DesignSet designs;
    /// A process that goes to ERROR in this step, if any. Its part of the packed target is unchanged.
    std::optional<ProcessId> failing;
};

} // namespace partialmodel::model
