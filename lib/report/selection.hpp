#pragma once

#include "verdict/survey.hpp"

namespace partialmodel::page {

/// What a page holds of the design space.
struct Selection {
    /// The decisions that it lists, ascending.
    std::vector<logic::VariableId> decisions;
    /// Empty if the page holds the whole space. Otherwise it tells the reader what the page holds instead.
    std::string note;
    /// The values that designs give to those decisions, unless they are not known.
    std::optional<logic::DesignSet> all;
    /// Of those, the ones that fail, for each result that has an explanation, and last for all together.
    std::vector<std::optional<logic::DesignSet>> failing;
    /// For each result that has a run, the ones in which that can happen, if they are known.
    std::vector<std::optional<logic::DesignSet>> runs;
    /// Whether the guards mention only those decisions.
    bool coversGuards = true;
};

/// The whole space if Φ_M is a diagram. Else the decisions that the behaviour mentions or, if those have too many
/// combinations, the ones that some verdict depends on.
Selection select(const model::PartialModel& model, verdict::Survey& survey);

} // namespace partialmodel::page
