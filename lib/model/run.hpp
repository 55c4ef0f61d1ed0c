#pragma once

#include "model/network.hpp"

namespace partialmodel::model {

/// The local state of each process.
using GlobalState = std::vector<StateId>;

struct Move {
    ProcessId process = 0;
    /// May be `errorState`.
    StateId to = 0;
};

/// A sequence of single actions from the start, with the choices that the processes made.
class Run {
public:
    /// A participant without a move keeps its state.
    struct Step {
        ActionId action;
        std::span<const Move> moves;
    };

    void append(ActionId action, std::span<const Move> moves) {
        moves_.insert(moves_.end(), moves.begin(), moves.end());
        steps_.push_back({action, static_cast<std::uint32_t>(moves_.size())});
    }
    void append(const Step& step) { append(step.action, step.moves); }
    void truncate(std::size_t length) {
        steps_.resize(length);
        moves_.resize(firstMove(length));
    }

    std::size_t size() const { return steps_.size(); }
    bool empty() const { return steps_.empty(); }
    Step operator[](std::size_t index) const {
        return {steps_[index].action, {moves_.data() + firstMove(index), moves_.data() + steps_[index].endOfMoves}};
    }

private:
    struct Entry {
        ActionId action;
        std::uint32_t endOfMoves;
    };
    std::size_t firstMove(std::size_t index) const { return index == 0 ? 0 : steps_[index - 1].endOfMoves; }

    std::vector<Entry> steps_;
    std::vector<Move> moves_;
};

/// One design of a network, a step at a time. It is written to be plainly right, for it checks the engines' answers.
class Simulator {
public:
    Simulator(const Network& network, const logic::Valuation& design);

    const GlobalState& state() const { return state_; }
    void jumpTo(GlobalState state);
    bool holds(logic::Formula guard) const { return truth_(guard); }
    const std::vector<ProcessId>& participants(ActionId action) const { return participants_[action]; }

    bool inError() const { return inError_; }
    bool offers(ProcessId process, ActionId action) const;
    /// Whether no action can be taken, as in a deadlock, at the END or in ERROR.
    bool stopped() const;
    bool atEnd(ProcessId process) const;
    /// Whether a stop here is no deadlock.
    bool finished() const;

    /// Takes the step if the design allows it here, and says whether it did.
    bool take(const Run::Step& step);

private:
    bool allOffer(ActionId action) const;
    bool isPreempted(ActionId action) const;

    const Network& network_;
    logic::Evaluation truth_;
    std::vector<std::vector<ProcessId>> participants_;
    std::vector<ActionId> urgent_;
    GlobalState state_;
    GlobalState target_;
    bool inError_ = false;
};

} // namespace partialmodel::model
