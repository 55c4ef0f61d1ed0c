#pragma once

#include "logic/cover.hpp"
#include "model/partial_model.hpp"

#include <partialmodel/model.hpp>

namespace partialmodel::model {

/// An order for a `DesignSpace` that keeps together the decisions that a formula, a process or an action ties.
std::vector<logic::VariableId> decisionOrder(const Network& network);

/// A model's designs. The model and the budget must outlive it.
struct Designs {
    Designs(const PartialModel& model, const Budget& budget) : Designs(model, model.network, budget) {}
    /// For a network whose formulas extend the model's.
    Designs(const PartialModel& model, const Network& network, const Budget& budget);

    logic::DesignSpace space;
    /// Φ_M.
    logic::DesignSet all;
};

/// Throws an `InputError` that names constraints which clash, with none to spare, if the model has no design.
void requireConsistent(const PartialModel& model, Designs& designs);
/// Those constraints, as an error and notes.
std::vector<Diagnostic> describeClash(const PartialModel& model, Designs& designs);

Design named(const PartialModel& model, const logic::Valuation& design);
DesignPattern named(const PartialModel& model, const logic::Cube& cube);

} // namespace partialmodel::model
