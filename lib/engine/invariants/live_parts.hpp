#pragma once

#include "logic/scope.hpp"
#include "model/network.hpp"
#include "support/tuning.hpp"

namespace partialmodel::engine {

/// What is left of a process when all that surely cannot happen is taken away.
struct LiveProcess {
    /// For each state, the designs that can reach it by the process's own guards, in the pool of `conditions`.
    std::vector<logic::Formula> reachedIn;
    std::vector<model::StateId> starts;
    /// In the process's order, without those into ERROR.
    std::vector<const model::Transition*> transitions;

    bool isLive(model::StateId state) const { return reachedIn[state] != logic::never; }
    std::span<const model::Transition* const> leaving(model::StateId state) const;
};

/// Where one process can be while another is in a given state.
struct Coupling {
    model::ProcessId process;
    model::StateId state;
    model::ProcessId other;
    std::vector<model::StateId> otherStates;
};

/// An overestimate of the states and transitions that the designs of a scope use before ERROR. Conditions on
/// variables are taken to be true. It keeps nothing of the scope.
class LiveParts {
public:
    LiveParts(const model::Network& network, logic::Scope& scope);

    /// Searches the product of each two neighbours. Drops what never happens there, and returns what is learnt.
    std::vector<Coupling> refineByPairs(logic::Scope& scope, const Tuning::Invariants& tuning);

    const model::Network& network() const { return network_; }
    const std::vector<LiveProcess>& processes() const { return processes_; }
    const std::vector<model::ProcessId>& participants(model::ActionId action) const { return participants_[action]; }
    const logic::Formulas& conditions() const { return conditions_; }
    std::size_t transitionCount() const;

private:
    struct PairSearch {
        const Budget& budget;
        std::size_t largestProduct;
        std::int64_t workLeft;
        std::vector<Coupling> couplings;
    };

    void dropUnreachable(logic::Scope& scope);
    void findConditions(model::ProcessId id, logic::Scope& scope);
    bool searchPair(model::ProcessId first, model::ProcessId second, PairSearch& search);

    const model::Network& network_;
    logic::Formulas conditions_;
    std::vector<std::vector<model::ProcessId>> participants_;
    std::vector<LiveProcess> processes_;
};

} // namespace partialmodel::engine
