// For a client that shows results in the source, and writes into it.

#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

struct DeclaredProperty {
    std::string name;
    /// Line 0 for one that no text declares, such as FSP's `deadlock`.
    Position position;
    /// Whether it is checked when the options name none.
    bool byDefault = true;
};

/// In the order of `Model::properties`.
std::vector<DeclaredProperty> listProperties(const Model& model);

/// Where the first steps of a result's counterexample stand, through its trace and then its loop. The result must come
/// from `check` or `explain` of this model, with `keepEvidence`. A step without a place has line 0.
std::vector<Position> positionsOfSteps(const Model& model, const Result& result, std::size_t most);

/// The expression for an assumption that a decision has a value. Decisions count as in `listDecisions`.
std::string conditionFor(const Model& model, std::size_t decision, int value);

} // namespace partialmodel
