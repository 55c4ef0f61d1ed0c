#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

/// The process before a `;`, which has an END. The reference stays valid.
using SequentialLookup = std::function<const Process&(const Call&, const Scope&)>;

/// The states that a primitive process can reach, and its whole alphabet, before any relabelling or hiding.
/// `prefix` tells this copy's maybe-transitions from those of other copies.
Process expandPrimitive(const ProcessDefinition& definition, const Scope& parameters, const std::string& prefix,
                        const SequentialLookup& sequential, Context& context);

} // namespace partialmodel::fsp
