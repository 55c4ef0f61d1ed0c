#pragma once

#include "verdict/investigation.hpp"

namespace partialmodel::verdict {

/// Several properties of one network, and what their investigations need.
struct Agenda {
    const model::Network& network;
    std::vector<const model::Property*> properties;
    const CheckOptions& options;
    Depth depth;
    model::Designs& designs;
    /// That of the designs' space. It is changed for each turn.
    Budget& budget;
    std::shared_ptr<const engine::Shared> shared;
};

/// Receives a property's index and its finding, whose statistics have the time that it was given.
using FindingListener = std::function<void(std::size_t, const engine::Task&, Finding)>;

/// Investigates the properties in turns that grow longer with each round, so that an easy one never waits for a hard
/// one. They share their walks and their invariants. Those that are invariants are also checked as one conjunction, by
/// one search and one unrolling, and so are the progress properties.
void investigateInRounds(const Agenda& agenda, const FindingListener& listener);

} // namespace partialmodel::verdict
