#pragma once

#include "model/designs.hpp"
#include "model/interpreter.hpp"

#include <partialmodel/check.hpp>

namespace partialmodel::session {

/// Follows a run that is given by the names of its actions, in all designs at once.
class Follower {
public:
    enum class Hidden {
        /// Any internal steps can come anywhere, and those of the run are passed over.
        Free,
        /// Just the run's own, by name.
        AsGiven,
    };
    struct Outcome {
        /// The designs that can take the steps, and repeat the loop for ever.
        logic::DesignSet steps = logic::noDesigns;
        /// Those in which it can also end as it did.
        logic::DesignSet whole = logic::noDesigns;
        /// The first step that no design can take, counted through the trace and then the loop.
        std::optional<std::size_t> blockedAt;
    };

    /// Both must outlive it.
    Follower(const model::Network& network, model::Designs& designs, Hidden hidden);

    /// May throw `Interrupted`.
    Outcome follow(const Counterexample& run);

private:
    using State = std::vector<model::Word>;
    /// The states that the steps so far can lead to, each with its designs. The empty state is ERROR.
    using Frontier = std::map<State, logic::DesignSet>;
    using Filter = std::function<bool(const model::Action&)>;

    Frontier successors(const Frontier& from, const Filter& isWanted);
    /// Adds what is new in `more`, and returns that.
    Frontier absorb(Frontier& known, const Frontier& more);
    Frontier closed(Frontier frontier);
    Frontier after(const Frontier& from, const Counterexample& run, std::size_t step);
    Frontier afterLoop(Frontier frontier, const Counterexample& run);
    logic::DesignSet repeating(const Frontier& start, const Counterexample& run);
    logic::DesignSet anywhere(const Frontier& frontier);
    logic::DesignSet deadlocked(const Frontier& frontier);

    const model::Network& network_;
    model::Designs& designs_;
    logic::DesignSpace& space_;
    Hidden hidden_;
    logic::Scope scope_;
    model::Interpreter interpreter_;
};

} // namespace partialmodel::session
