#pragma once

#include "logic/scope.hpp"
#include "model/network.hpp"

namespace partialmodel::exporting {

/// Whether a state lies within a definition, so that its name only describes it.
bool isUnnamed(const model::LocalState& state);

/// Whether a guard fails in some design of the scope that is among `given`, those that get to it.
bool isOpen(logic::Scope& scope, logic::Formula guard, logic::DesignSet given);

/// The transitions from one state that differ only in their action.
struct Bundle {
    std::vector<model::ActionId> actions;
    model::StateId to = 0;
    logic::Formula guard;
    logic::DesignSet designs = logic::noDesigns;
};

/// The designs that have each part of one process: those whose guards leave a path to it, whatever the other processes
/// do. A set is right within the scope, and is `noDesigns` if no design of the scope has the part.
struct Presence {
    Presence(const model::Process& process, logic::Scope& scope);

    /// In the order of the process's own lists.
    std::vector<logic::DesignSet> starts;
    std::vector<logic::DesignSet> states;
    std::vector<logic::DesignSet> transitions;
    /// For each state, the designs that reach it as an END.
    std::vector<logic::DesignSet> ends;

    bool hasEnd() const;
    /// Those that some design has.
    std::vector<Bundle> bundles(const model::Process& process, model::StateId from, const Budget& budget) const;
};

} // namespace partialmodel::exporting
