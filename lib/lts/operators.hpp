#pragma once

#include "lts/lts.hpp"
#include "model/network.hpp"

namespace partialmodel::lts {

/// The most cases into which an operator may split the designs, and the most states and transitions that two or more
/// cases may have in all.
inline constexpr std::size_t maxCases = 4096;
inline constexpr std::size_t maxSizeOfCases = 20'000'000;

/// See "lts/minimal.hpp".
enum class Operator : std::uint8_t { MinimalProcess, MinimalComposite, Deterministic };

struct Hiding {
    /// These are `tau` to the operator, and leave the alphabet.
    std::vector<model::ActionId> hidden;
    /// The action of the hidden steps that remain. It joins the alphabet only if some do.
    model::ActionId tau = 0;
};

/// A process that is, in each design, what the operator makes of `process` in that design. It has a start for each
/// way in which the guards that it meets can turn out. Throws `TooLarge`.
model::Process apply(Operator op, const model::Process& process, const Hiding& hiding, logic::Formulas& formulas,
                     const Budget& budget);

} // namespace partialmodel::lts
