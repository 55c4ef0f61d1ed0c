#pragma once

#include "engine/engine.hpp"

namespace partialmodel::engine {

/// An engine with its own sets of designs and its own budget, so that it can run on another thread, or be cut short.
/// It is made when it is first asked.
class Lane {
public:
    using Factory = std::function<std::unique_ptr<Engine>(const Context&)>;

    /// `outer.task` may be on another network with the same decisions.
    Lane(const Context& outer, Factory factory);

    /// Only `solve` may run on another thread. It reads the outer space, which must not change meanwhile.
    /// An interruption is the answer Unknown.
    Answer solve(DesignSet designs, const Budget& budget);
    /// Brings the last answer's sets into the outer space.
    Answer bringOut(Answer answer);
    Answer ask(DesignSet designs, const Budget& budget) { return bringOut(solve(designs, budget)); }
    /// Frees what the engine has built.
    void reset();

private:
    Context outer_;
    Factory factory_;
    Budget budget_;
    std::optional<logic::DesignSpace> space_;
    std::unique_ptr<Engine> engine_;
};

struct Racer {
    Lane* lane;
    /// A race ends without an answer when all of these have given up. The others can only find violations.
    bool essential = true;
    /// How long it leaves its turns to the others.
    Budget::Clock::duration lateBy{};
};

/// The first answer that settles the question, or else the first racer's Unknown. At most `threads` racers run at once,
/// and with two or more the first has one to itself.
/// Throws `std::logic_error` if two of them contradict each other.
Answer race(const std::vector<Racer>& racers, DesignSet designs, const Budget& budget, unsigned threads);

} // namespace partialmodel::engine
