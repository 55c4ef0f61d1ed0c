#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

/// The process before a `;`, which has an END. The reference stays valid.
using SequentialLookup = std::function<const Process&(const Call&, const Scope&)>;

/// The states that a primitive process can reach, and its whole alphabet, before any relabelling or hiding.
Process expandPrimitive(const ProcessDefinition& definition, const Scope& parameters,
                        const SequentialLookup& sequential, Context& context);

} // namespace partialmodel::fsp
