#pragma once

#include "fsp/context.hpp"
#include "lts/operators.hpp"

/// The operators that change the shape of one process, each in every design.
namespace partialmodel::fsp {

/// Makes it an error for a design to give the process a `tau` or two ways to take an action.
void requireDeterministic(const Process& process, Context& context);
/// Sends each action that a state lacks to ERROR. A property has no END.
void makeProperty(Process& process, Context& context);
/// `minimal` or `deterministic`.
void reduce(Process& process, lts::Operator op, Context& context);

} // namespace partialmodel::fsp
