#pragma once

#include "encode/task.hpp"

namespace partialmodel::encode {

using logic::Formula;

/// How the state of a process is written in bits.
class StateEncoding {
public:
    virtual ~StateEncoding() = default;

    virtual std::size_t width(std::size_t states) const = 0;
    /// The bits that are set in a state, ascending.
    virtual std::vector<std::uint32_t> setBits(model::StateId state) const = 0;
    /// For each state, that the bits spell it, given that they are well formed.
    virtual std::vector<Formula> recognise(logic::Formulas& formulas, std::span<const Formula> bits,
                                           std::size_t states) const = 0;
    /// That the bits spell some state.
    virtual Formula wellFormed(logic::Formulas& formulas, std::span<const Formula> bits, std::size_t states) const = 0;
};

const StateEncoding& oneHotStates();
const StateEncoding& binaryStates();

/// Which actions may share a step. `fires` has a formula for each action.
using StepEncoding = Formula (*)(logic::Formulas& formulas, const Task& task, std::span<const Formula> fires);

Formula interleavingSteps(logic::Formulas& formulas, const Task& task, std::span<const Formula> fires);
Formula parallelSteps(logic::Formulas& formulas, const Task& task, std::span<const Formula> fires);

/// Of linear size.
Formula atMostOne(logic::Formulas& formulas, std::span<const Formula> operands);

} // namespace partialmodel::encode
