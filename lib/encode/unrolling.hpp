#pragma once

#include "encode/circuit.hpp"
#include "logic/solver.hpp"

#include <deque>

namespace partialmodel::encode {

using logic::Literal;

/// One copy of a circuit's bits in a set of clauses. A bit that is not bound gets a new variable when it is first used.
class Frame : public logic::Translator {
public:
    Frame(const logic::Formulas& formulas, logic::ClauseSink& sink, logic::OrderEncoding& decisions);
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;

    void bind(logic::VariableId bit, Literal literal) { literals_.at(bit) = literal; }
    /// Sets the bits of this frame among the values of all variables. A bit that was never used is 0.
    void read(const logic::Solver& solver, logic::Valuation& values) const;

private:
    std::size_t firstBit_;
    std::vector<Literal> literals_;
};

/// The decisions, and frames 0, 1, ... of a circuit, each a step after the one before.
class Unrolling {
public:
    enum class From { Start, AnyState };

    Unrolling(const Circuit& circuit, logic::ClauseSink& sink, From from);

    /// Adds steps until there is this frame.
    Frame& frame(std::size_t index);
    std::size_t depth() const { return frames_.size() - 1; }
    logic::OrderEncoding& decisions() { return decisions_; }

    logic::Valuation design(const logic::Solver& solver) const;
    /// The run of the solver's model, up to its first state that satisfies `goal`.
    Trace trace(const logic::Solver& solver, Formula goal) const;

private:
    const Circuit& circuit_;
    logic::ClauseSink& sink_;
    From from_;
    logic::OrderEncoding decisions_;
    std::deque<Frame> frames_;
};

/// A literal that is true only in the designs of a set.
Literal encodeDesigns(const logic::DesignSpace& space, logic::DesignSet designs, const logic::OrderEncoding& decisions,
                      logic::ClauseSink& sink);

} // namespace partialmodel::encode
