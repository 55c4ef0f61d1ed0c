#pragma once

#include "session/knowledge.hpp"

namespace partialmodel::session {

using Properties = std::vector<Knowledge*>;

/// The part of a set in which none of the properties is known to fail.
DesignSet candidatesIn(logic::DesignSpace& space, const Properties& properties, DesignSet within);

/// Whether they all hold in one of the `candidates`. The one that fails moves to the front, as it may well fail again.
bool allHoldIn(Properties& properties, const Valuation& design, DesignSet candidates);

/// A design of the set in which they all hold, if there is one. May throw `Interrupted`.
std::optional<Valuation> findHolding(model::Designs& designs, Properties properties, DesignSet within,
                                     const std::function<Valuation()>& preferred);

struct Conflict {
    std::vector<std::string> properties;
    /// Why one of them may be spare, or empty.
    std::string unfinished;
};

/// Of properties that are known to leave no design of the set, some that still do, with none to spare.
Conflict findConflict(model::Designs& designs, Properties properties, DesignSet within);

} // namespace partialmodel::session
