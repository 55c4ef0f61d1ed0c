#pragma once

#include "engine/engine.hpp"

namespace partialmodel::engine {

/// An engine with its own sets of designs and its own budget, so that it can run on another thread, or be cut short.
/// It is made when it is first asked.
class Worker {
public:
    using Factory = std::function<std::unique_ptr<Engine>(const Context&)>;

    /// `outer.task` may be on another network with the same decisions.
    Worker(const Context& outer, Factory factory);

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

} // namespace partialmodel::engine
