#pragma once

#include "logic/scope.hpp"
#include "lts/lts.hpp"
#include "model/network.hpp"

namespace partialmodel::lts {

/// The most states and transitions, together, that `compose` makes.
inline constexpr std::size_t maxComposedSize = 30'000'000;

/// One process that behaves in each design as the network does, with its priority and its rule for END. The guards
/// are those of `formulas`, which need not be the network's own pool. Throws `TooLarge`.
model::Process compose(const model::Network& network, logic::Formulas& formulas, const Budget& budget);
/// The same within a scope that reads `formulas`. Making one takes time for each decision, so many calls should share
/// it.
model::Process compose(const model::Network& network, logic::Formulas& formulas, logic::Scope& scope);

/// The same network with a location for each reachable value of a process's variables, for notations that have none.
/// Throws `TooLarge`.
model::Network withoutVariables(model::Network network, const Budget& budget);

struct Product {
    /// Its states have no names, and nothing in it has a place in the source.
    model::Process process;
    /// For each state, the state of every member.
    std::vector<model::StateId> locals;
    /// The actions that can happen although every member that must finish has.
    std::vector<model::ActionId> afterFinishing;
};

/// The same for the designs of a scope, which must read `formulas`. Nothing, if it would have more states and
/// transitions than `sizeLimit`.
std::optional<Product> product(const model::Network& network, logic::Scope& scope, logic::Formulas& formulas,
                               std::size_t sizeLimit);

} // namespace partialmodel::lts
