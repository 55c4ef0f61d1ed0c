#pragma once

#include "certify/verify/names.hpp"
#include "model/program/program.hpp"
#include "support/budget.hpp"

#include <array>

namespace partialmodel::proof {

/// The checker's own meaning of a program's commands, as formulas. It takes one command at a time, or an offer with
/// its acceptance. Every cell has all the bits of its type.
class ProgramStep {
public:
    using Formula = logic::Formula;
    using Number = std::array<Formula, 32>;
    struct State {
        std::vector<Number> cells;
        /// For each process, whether it is in an atomic sequence.
        std::vector<Formula> control;
    };
    /// A command that can be taken, and its acceptance if it is an offer.
    struct Choice {
        program::CommandId command;
        program::CommandId acceptance = program::none;
        Formula isEnabled;
    };
    struct Choices {
        std::vector<Choice> list;
        /// Whether no process is in control and able to use it.
        Formula isBetweenSteps;
        Formula timeout;
    };
    struct Outcome {
        /// The cells that it writes.
        std::map<program::CellId, Number> cells;
        program::ProcessId inControl = program::none;
        /// By `Fault::Kind`.
        std::array<Formula, 3> faults{logic::never, logic::never, logic::never};
    };

    ProgramStep(const program::Program& program, logic::Formulas& formulas, const Budget& budget)
        : program_(program), formulas_(formulas), budget_(budget) {}

    State start();
    Choices choices(const State& state);
    Outcome take(const State& state, const Choice& choice, Formula timeout);
    Formula holds(const State& state, program::TermId term);
    Formula isDeadlocked(const State& state, const Choices& choices);

    static Number constant(std::int64_t value);
    static Number cut(Number number, model::IntegerType type);

private:
    struct View {
        const State& state;
        std::map<program::CellId, Number> written;
    };

    Number read(const View& view, program::CellId cell) const;
    Number value(const View& view, program::TermId term);
    Number apply(model::Operation op, const Number& a, const Number& b);
    Number pick(Formula test, const Number& a, const Number& b);
    Number add(const Number& a, const Number& b, bool subtracts, Formula* carryOut = nullptr);
    Formula equal(const Number& a, const Number& b);
    Number divide(const Number& a, const Number& b, bool wantsRemainder);
    Formula allows(const View& view, const program::Command& command);
    void run(const program::Command& command, View& view, Outcome& outcome);
    std::vector<Choice> ready(const State& state, Formula timeout);

    const program::Program& program_;
    logic::Formulas& formulas_;
    const Budget& budget_;
};

} // namespace partialmodel::proof
