#pragma once

#include "engine/engine.hpp"
#include "ltl/automaton.hpp"

#include <random>

namespace partialmodel::engine {

/// Follows one formula along a walk of the plain network.
///
/// It keeps every state that the formula's automaton can be in, and bets on one of them. A loop of the network is a
/// violation if the bet has come round too, and has accepted on the way.
class Follower {
public:
    /// All three must outlive it.
    Follower(const Task& task, logic::Scope& scope, std::mt19937_64& random);

    const Task& task() const { return task_; }
    const ltl::Violation& violation() const { return violation_; }

    void start(const logic::Valuation& design, const logic::Evaluation& truth);
    void follow(model::ActionId action) {
        if (!isSteady_ || violation_.sees[action]) {
            step(action);
        }
        if (needsLoops_) {
            history_.push_back({fluentHash_ + bet_, history_.back().acceptances + (betAccepted_ ? 1 : 0)});
        }
    }

    /// Whether some continuation can still be a violation, and whether each is.
    bool isAlive() const { return !states_.empty(); }
    bool isViolated() const { return isViolated_; }
    bool stopViolates();
    /// Whether the walk from this step on is a violating loop, given that the network is back in the same state.
    bool closesLoop(std::size_t step) const {
        return history_[step].state == history_.back().state &&
               history_[step].acceptances != history_.back().acceptances;
    }
    bool needsLoops() const { return needsLoops_; }
    /// Whether the bet survives an action.
    bool allows(model::ActionId action);

    /// Propositions that would bring the bet nearer to a violation.
    std::vector<ltl::NodeId> wishes();
    bool fluent(const ltl::Node& node) const { return fluents_[node.observer - violation_.firstObserver] != 0; }

private:
    using State = ltl::Automaton::State;
    struct Moment {
        std::uint64_t state = 0;
        std::size_t acceptances = 0;
    };

    void step(model::ActionId action);
    ltl::Automaton::LetterId letterAfter(std::optional<model::ActionId> action);
    bool has(logic::DesignSet designs) const;
    std::size_t debtOf(State state) const;
    void moveBet(ltl::Automaton::LetterId letter);

    const Task& task_;
    const ltl::Violation& violation_;
    logic::DesignSpace& space_;
    std::mt19937_64& random_;
    ltl::Automaton automaton_;
    bool needsLoops_;
    /// For each action, the fluents that it sets, with their values.
    std::unordered_map<model::ActionId, std::vector<std::pair<std::uint32_t, std::uint8_t>>> effects_;

    const logic::Valuation* design_ = nullptr;
    std::vector<std::uint8_t> fluents_;
    std::vector<std::uint8_t> after_;
    std::uint64_t fluentHash_ = 0;
    ltl::Letter letter_;
    std::optional<ltl::Automaton::LetterId> unseenLetter_;
    std::vector<State> states_;
    std::vector<State> next_;
    State bet_ = ltl::Automaton::initial;
    bool betAccepted_ = false;
    bool isViolated_ = false;
    /// Whether one more action that the formula does not see changes nothing.
    bool isSteady_ = false;
    std::vector<Moment> history_;
};

} // namespace partialmodel::engine
