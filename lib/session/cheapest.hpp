#pragma once

#include "session/joint.hpp"
#include "session/prices.hpp"

#include <partialmodel/choose.hpp>

namespace partialmodel::session {

/// The `top` cheapest designs of a set in which all the properties hold. It takes the cheapest design that is not known
/// to fail, and checks only that one. Each failure rules out all the designs that share it. A limit ends the search
/// with the reason.
Choices findCheapest(const model::PartialModel& model, model::Designs& designs, Properties properties, DesignSet within,
                     const Prices& prices, unsigned top);

} // namespace partialmodel::session
