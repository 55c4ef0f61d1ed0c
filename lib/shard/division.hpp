#pragma once

#include "shard/region.hpp"
#include "shard/tree.hpp"

namespace partialmodel::shard {

/// The work of one shard.
struct Part {
    /// Places among the selected properties.
    std::vector<std::size_t> properties;
    /// Each box has a design, unless the model has none. It is empty if there are more shards than work.
    Region region;
    /// Whether each of the shard's halves gets less.
    bool isDivisible = false;
};

/// Divides the properties while there are several, and then the designs. It uses no clock and no random numbers.
Part partOf(const model::PartialModel& model, const std::vector<const model::Property*>& selected, Shard shard,
            const Budget& budget);

} // namespace partialmodel::shard
