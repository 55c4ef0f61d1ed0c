#pragma once

#include "ltl/automaton.hpp"
#include "model/program/machine.hpp"

namespace partialmodel::engine {

/// What a formula's automaton reads in the states of a program.
class ProgramLetters {
public:
    ProgramLetters(const ltl::Violation& formula, const program::Machine& machine, ltl::Automaton& automaton)
        : formula_(formula), machine_(machine), automaton_(automaton) {}

    /// A formula on a program can tell whether there was an action, but not which.
    ltl::Automaton::LetterId at(const model::Word* state, std::optional<model::ActionId> action);

private:
    const ltl::Violation& formula_;
    const program::Machine& machine_;
    ltl::Automaton& automaton_;
    /// By whether there is an action, and then the truth of each proposition, if these fit in a word.
    std::unordered_map<std::uint64_t, ltl::Automaton::LetterId> known_;
    ltl::Letter letter_;
};

} // namespace partialmodel::engine
