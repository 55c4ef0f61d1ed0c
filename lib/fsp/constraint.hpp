#pragma once

#include "fsp/context.hpp"

namespace partialmodel::fsp {

/// The most alternatives that may remain of a constraint's formula after some run.
inline constexpr std::size_t maxAlternatives = 1'000;

/// The minimal process, over the actions that a safety formula mentions, that allows a step unless it violates it.
Process monitorOf(const ConstraintDefinition& constraint, const Scope& parameters, syntax::Assertions& assertions,
                  Context& context);

} // namespace partialmodel::fsp
