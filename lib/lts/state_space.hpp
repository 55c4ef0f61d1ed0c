#pragma once

#include "lts/lts.hpp"
#include "model/designs.hpp"

#include <functional>
#include <unordered_map>

namespace partialmodel::lts {

/// Labels by name, so that two state spaces can share them.
class Labels {
public:
    /// `tau` for every action that is not visible.
    Label of(const model::Action& action);
    /// The labels of a network's visible actions, ascending.
    std::vector<Label> alphabetOf(const model::Network& network);
    /// Marks are named as their states are in FSP.
    const std::string& name(Label label) const { return names_[label]; }

private:
    std::vector<std::string> names_{"tau", "END", "ERROR", "divergence", "start"};
    std::unordered_map<std::string, Label> labels_;
};

/// Throws an `InputError` unless the model has exactly one design. It names the decisions that are still open.
logic::Valuation onlyDesign(const model::PartialModel& model, const Budget& budget);

/// Visits the edges of each reachable state, in the order of the states' numbers, from the start, which is 0. All
/// ENDs are one state, and ERROR is one; both have their marks.
void explore(const model::Network& network, const logic::Valuation& design, Labels& labels, const Budget& budget,
             const std::function<void(std::span<const Edge>)>& visit);

/// The same as a graph, after the modifier.
Lts stateSpace(const model::Network& network, model::Modifier modifier, const logic::Valuation& design, Labels& labels,
               const Budget& budget);

} // namespace partialmodel::lts
