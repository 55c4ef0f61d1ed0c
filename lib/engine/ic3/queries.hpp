#pragma once

#include "encode/unrolling.hpp"
#include "engine/engine.hpp"

namespace partialmodel::engine::ic3 {

/// A set of states: a conjunction of latches, atoms over the decisions, and their negations, ascending.
using Cube = std::vector<logic::Formula>;

/// `levels[i]` has the cubes that are known to be unreachable within i steps, but not within more. Frame i is every
/// state outside the cubes of levels i and above. Frame 0 is the start.
using Levels = std::vector<std::vector<Cube>>;

/// States that all take one step, with the same inputs.
struct Predecessors {
    Cube cube;
    /// The inputs that are set.
    std::vector<logic::VariableId> inputs;
};

/// The questions that IC3 puts to the solver, about one step of a circuit within a set of designs.
class Queries {
public:
    /// `invariant` holds in all reachable states. `levels` is read whenever the solver is rebuilt.
    Queries(const Context& context, const encode::Circuit& circuit, DesignSet designs, logic::Formula invariant,
            const Levels& levels);

    /// Call this for each cube that joins a level.
    void exclude(const Cube& cube, std::size_t level);

    /// States of a frame that satisfy `goal`.
    std::optional<Cube> find(logic::Formula goal, std::size_t frame);
    bool neverAtStart(logic::Formula literal) const;
    /// A design that starts in the cube.
    std::optional<logic::Valuation> startIn(const Cube& cube);
    /// Whether a step leads from the frame, outside the cube, into it. Then call `predecessors`, or else `core`.
    bool canEnter(const Cube& cube, std::size_t frame);
    Predecessors predecessors(const Cube& cube);
    /// A part of the cube that cannot be entered either.
    Cube core(const Cube& cube);

    Statistics statistics() const { return sizeOf(*solver_, levels_.size() - 1); }

private:
    void rebuild();
    std::vector<logic::Literal> assumptionsFor(std::size_t frame);
    logic::Formula after(logic::Formula literal) const;
    logic::Valuation model() const;
    Predecessors lift(std::vector<logic::Formula> roots);

    Context context_;
    const encode::Circuit& circuit_;
    DesignSet designs_;
    logic::Formula invariant_;
    const Levels& levels_;
    /// For each variable, its latch, or null.
    std::vector<const encode::Circuit::Latch*> latchOf_;

    std::unique_ptr<logic::Solver> solver_;
    std::unique_ptr<logic::OrderEncoding> decisions_;
    std::unique_ptr<encode::Frame> frame_;
    /// Each turns on one level's lemmas, and the next level's switch.
    std::vector<logic::Literal> switches_;
    logic::Literal temporary_ = 0;
    std::size_t temporaries_ = 0;
};

} // namespace partialmodel::engine::ic3
