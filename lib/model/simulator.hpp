#pragma once

#include "model/interpreter.hpp"

namespace partialmodel::model {

/// The current state of one design, which the interpreter moves on a step at a time.
class Simulator {
public:
    /// Call `start` next. Building the tables costs more than starting, so one simulator should serve many runs.
    Simulator(const Network& network, logic::DesignSpace& space);
    /// Goes to a design's start. Transitions whose guard mentions one of the `avoided` decisions are left out.
    void start(const logic::Valuation& design, const std::vector<bool>& avoided = {});
    /// Goes to the start of the same design.
    void restart();

    const Network& network() const { return network_; }
    logic::DesignSpace& space() const { return space_; }
    std::span<const ProcessId> participants(ActionId action) const { return interpreter_.participants(action); }

    /// The location of each process, which is `errorState` for one that has failed.
    const GlobalState& state() const { return locations_; }
    /// The locations and the variables. Two are equal exactly if the states are, unless one is in ERROR.
    const std::vector<Word>& packed() const { return packed_; }
    /// A hash of one process's location and variables.
    std::uint64_t hashOf(ProcessId process) const;
    bool inError() const { return inError_; }

    /// Whether the design has the transitions with this guard.
    bool holds(logic::Formula guard) const { return (*truth_)(guard) && (avoided_.empty() || !avoided_[guard.node()]); }
    bool conditionHolds(ProcessId process, const Transition& transition) const {
        return interpreter_.conditionHolds(packed_.data(), process, transition.effect);
    }
    /// Whether a transition that leaves the process's location can be taken now, as far as that process is concerned.
    bool allows(ProcessId process, const Transition& transition) const {
        return holds(transition.guard) && conditionHolds(process, transition);
    }
    /// Calls `visit(move)` for each way in which the action's participant at this place can take part in it.
    template <class Visit>
    void forEachMove(ActionId action, std::size_t place, Visit visit) const {
        interpreter_.forEachMove(packed_.data(), action, place,
                                 [&](const Move& move, logic::DesignSet) { visit(move); });
    }
    bool offers(ProcessId process, ActionId action) const;
    /// Whether no action can be taken, as in a deadlock, at the END or in ERROR.
    bool stopped() const;
    bool atEnd(ProcessId process) const;
    /// Whether a stop here is no deadlock.
    bool finished() const;

    /// Takes the step if the design allows it here, and says whether it did.
    bool take(const Run::Step& step);
    /// Carries out a move of a step that is known to be allowed.
    void perform(const Move& move) {
        interpreter_.perform(packed_.data(), move);
        locations_[move.process] = move.to;
        inError_ = inError_ || move.to == errorState;
    }

private:
    const Network& network_;
    logic::DesignSpace& space_;
    Interpreter interpreter_;
    std::optional<logic::Evaluation> truth_;
    /// By formula node, or empty.
    std::vector<bool> avoided_;
    std::vector<Word> start_;
    std::vector<Word> packed_;
    GlobalState locations_;
    bool inError_ = false;
    /// Scratch space: each participant's move in the step in hand.
    std::vector<Move> wanted_;
};

} // namespace partialmodel::model
