#pragma once

#include "fsp/renaming.hpp"

/// Composites as flat lists of processes, and the END rule.
namespace partialmodel::fsp {

struct Member {
    Process process;
    /// Neighbours with the same mark are a composite that LTSA would have made into one process, and that can end.
    /// The mark is an internal action, which makes it unique.
    std::optional<ActionId> unit;
};
using Members = std::vector<Member>;

/// Whether an action is urgent under a composite's priority.
using Urgency = std::function<bool(ActionId)>;

/// Keeps the members apart, but lets them count as one process in the END rule of a larger composite.
void seal(Members& members, Context& context);

/// A network without formulas, whose action `i` was `actions[i]`.
struct Assembly {
    model::Network network;
    std::vector<ActionId> actions;
};
Assembly assemble(Members members, const Urgency& urgent, Context& context);

/// The members' product as one process.
Process compose(Members members, const Urgency& urgent, const Name& name, Context& context);

/// Whether two actions get one label and, unless the members are composed first, would then synchronise.
/// `nullopt` if no two get one label.
std::optional<bool> wouldSynchronise(const Members& members, const Relation& relation, const Context& context);

} // namespace partialmodel::fsp
