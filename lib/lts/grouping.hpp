#pragma once

#include "lts/compose.hpp"

#include <deque>

namespace partialmodel::lts {

/// The original processes are the first parts, and the groups follow in the order in which they were made.
using PartId = std::uint32_t;

/// Parts that were composed and minimised.
struct Group {
    std::vector<PartId> members;
    /// Before hiding, with the network's numbers for its actions.
    Product product;
    /// The actions that no other part has, ascending. The first stands for them all in `result`.
    std::vector<model::ActionId> hidden;
    /// For each state of the product, its state in `result`.
    std::vector<model::StateId> classOf;
    model::Process result;

    bool hides(model::ActionId action) const { return std::ranges::binary_search(hidden, action); }
};

struct Grouping {
    const model::Network* original = nullptr;
    std::deque<Group> groups;
    /// The part that each process of the smaller network is.
    std::vector<PartId> kept;

    PartId size() const { return static_cast<PartId>(original->processes.size() + groups.size()); }
    bool isGroup(PartId part) const { return part >= original->processes.size(); }
    const Group& group(PartId part) const { return groups[part - original->processes.size()]; }
    const model::Process& process(PartId part) const {
        return isGroup(part) ? group(part).result : original->processes[part];
    }
};

/// Fills in a group's `classOf` and `result`, by branching bisimulation that keeps divergence. A hidden step under a
/// guard counts as visible, so the states of a class are equivalent in every design.
void minimise(Group& group, logic::Formulas& formulas, const Budget& budget);

} // namespace partialmodel::lts
