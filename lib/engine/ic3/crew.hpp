#pragma once

#include "engine/ic3/search.hpp"

namespace partialmodel::engine::ic3 {

/// Runs IC3. Once that has taken a while, each spare core runs one more search, which generalises in another order, and
/// all of them share their lemmas (Chaki and Karimi, VMCAI 2016). The first answer counts.
///
/// `levels` is as for a `Search`.
Answer searchWithCrew(const Context& context, encode::Circuit& circuit, DesignSet designs, Levels& levels,
                      logic::Formula goal);

} // namespace partialmodel::engine::ic3
