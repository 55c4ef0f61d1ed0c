#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"

#include <partialmodel/model.hpp>

namespace partialmodel::fsp {

/// One copy of a primitive process, before its relabelling and hiding.
struct Expanded {
    std::string definition;
    /// With its arguments, as in `P(1,2)`.
    std::string name;
    /// The visible labels.
    std::vector<std::string> alphabet;
};

/// Reads all of `sources` as one FSP model, with the options' assumptions and formulas.
/// Throws `InputError` or `Interrupted`. `expanded`, if given, receives the primitive processes that the system uses.
model::PartialModel load(model::Sources sources, const LoadOptions& options, const Budget& budget,
                         std::vector<Expanded>* expanded = nullptr);

} // namespace partialmodel::fsp
