#pragma once

#include "model/network.hpp"

namespace partialmodel::model {

/// The location of each process.
using GlobalState = std::vector<StateId>;

struct Move {
    ProcessId process = 0;
    /// May be `errorState`.
    StateId to = 0;
    EffectId effect = noEffect;

    bool operator==(const Move&) const = default;
};

/// A sequence of single actions from the start, with the choices that the processes made.
class Run {
public:
    /// A participant without a move takes a loop that has no effect.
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

} // namespace partialmodel::model
