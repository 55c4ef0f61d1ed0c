#pragma once

#include "model/designs.hpp"

namespace partialmodel::shard {

using logic::DesignSet;

/// The designs in which each listed decision lies in its interval.
using Box = std::map<logic::VariableId, logic::Interval>;
/// The designs in any of the boxes.
using Region = std::vector<Box>;

inline bool isEverything(const Region& region) {
    return region.size() == 1 && region[0].empty();
}

DesignSet setOf(logic::DesignSpace& space, const Box& box);
DesignSet setOf(logic::DesignSpace& space, const Region& region);

/// The same designs, with each two boxes joined that are the sides of one split.
Region joined(Region region, const std::vector<logic::Interval>& domains);

/// As `--assume` takes it.
std::string expressionOf(const model::PartialModel& model, const Region& region);

/// The model with only the region's designs.
Model restrictedTo(const Model& model, const Region& region);
/// The same by reading the sources again with one more assumption, which a certificate can record.
Model reloadedWith(const Model& model, const Region& region, const Control& control);

/// The sets of a `logic::FlatDiagram`'s nodes, in a space with the same decisions in any order.
std::vector<DesignSet> unflatten(logic::DesignSpace& space, const std::vector<std::vector<int>>& nodes);

} // namespace partialmodel::shard
