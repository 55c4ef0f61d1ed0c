#pragma once

#include "model/program/machine.hpp"

namespace partialmodel::program {

/// The cells of one state, unpacked, to show what the commands of a known step do.
class Memory {
public:
    Memory(const Program& program, const Machine& machine, const Word* state);

    Integer operator[](CellId cell) const { return values_[cell]; }
    /// What a command is about to send or receive, such as `ack,1`.
    std::string message(const Command& command) const;
    /// Runs a command up to a fault that ends the run. Returns the variables that it has changed.
    std::vector<CellId> perform(const Command& command);

private:
    Integer evaluate(TermId term) const;

    const Program& program_;
    std::vector<Integer> values_;
};

} // namespace partialmodel::program
