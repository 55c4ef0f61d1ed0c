#pragma once

#include "model/partial_model.hpp"

namespace partialmodel::changes {

/// What became of a decision in a later version.
struct Successor {
    logic::VariableId id = 0;
    /// The new number of each value that is left, if values can be told by their names or their branches.
    std::optional<std::map<int, int>> renumbered;

    std::optional<int> valueFor(int earlier) const;
    std::optional<int> earlierValue(int value) const;
};

/// For each decision of the earlier version. One that is gone has none.
using Matching = std::vector<std::optional<Successor>>;

/// Decisions go by name. But Archface-U numbers the brackets of a definition, so those go by their text first.
Matching matchDecisions(const model::PartialModel& before, const model::PartialModel& now);

} // namespace partialmodel::changes
