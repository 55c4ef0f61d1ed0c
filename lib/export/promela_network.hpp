#pragma once

#include "export/promela_variables.hpp"
#include "logic/scope.hpp"
#include "model/network.hpp"

namespace partialmodel::exporting::promela {

/// An action of the whole network. Its text grows with the runs of states that it treats alike, not with the states.
struct Step {
    /// When every participant can take it without ERROR.
    Text guard;
    /// What it then does: the `if` of each participant that has a choice, and the assignments of the others.
    Texts choices;
    Texts assignments;
    /// When it can lead to ERROR.
    Text failure;
    /// The assignments of the fluents' observers, which follow even a step into ERROR.
    Texts observations;
};

/// A network as one variable for each process.
class Processes {
public:
    Processes(const model::Network& network, logic::Scope& scope, Conditions& conditions, Declarations& declarations);

    const std::vector<Variable>& states() const { return states_; }
    Texts start();
    /// Whether a stop is no deadlock.
    Text finished();
    /// One for each action. The processes from `firstObserver` on follow fluents.
    std::vector<Step> steps(model::ProcessId firstObserver);

private:
    using Transitions = std::vector<model::Transition>;

    Text offers(const Variable& state, const Transitions& transitions);
    bool isDeterministic(const Transitions& transitions);
    Text successor(const Variable& state, const Transitions& transitions);
    Text choice(const Variable& state, const Transitions& transitions);

    const model::Network& network_;
    logic::Scope& scope_;
    Conditions& conditions_;
    std::vector<Variable> states_;
};

} // namespace partialmodel::exporting::promela
