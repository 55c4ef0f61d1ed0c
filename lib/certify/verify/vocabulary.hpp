#pragma once

#include "certify/verify/monitor.hpp"
#include "certify/verify/names.hpp"
#include "logic/substitute.hpp"

namespace partialmodel::proof {

/// The variables that an invariant speaks of: the decisions, the state of each process and, for a formula, its fluents
/// and whether the rest of a violating run owes each node of its monitor.
struct Vocabulary {
    Vocabulary(const Subject& subject, const model::Property& property);

    logic::VariableId add(const std::string& name, logic::Interval values);
    logic::VariableId process(std::size_t id) const { return static_cast<logic::VariableId>(firstProcess + id); }
    logic::VariableId fluent(std::size_t id) const { return static_cast<logic::VariableId>(firstFluent + id); }

    /// Throws `Refusal` unless the nodes are a formula over these variables.
    Formula read(const std::vector<Invariant::Node>& nodes, const Budget& budget);
    std::vector<Invariant::Node> write(Formula formula) const;

    /// The model's formulas, and all that is built on them.
    logic::Formulas formulas;
    NameTable names{"variable"};
    std::optional<Monitor> monitor;
    std::size_t firstProcess = 0;
    std::size_t firstFluent = 0;
    /// By the monitor's nodes; `never` for those that cannot be owed.
    Monitor::Values owed;
};

} // namespace partialmodel::proof
