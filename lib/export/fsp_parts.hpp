// What the files of the FSP writer share.

#pragma once

#include "export/condition_text.hpp"
#include "export/fsp_labels.hpp"
#include "export/fsp_names.hpp"
#include "model/designs.hpp"

#include <deque>

namespace partialmodel::exporting {

/// The first steps of a lifted system: a new process announces a value for each decision, and then starts the others.
struct Picker {
    /// Adds that process to the network, as its last.
    Picker(model::Network& network, const std::vector<model::Decision>& decisions, const model::Designs& designs);

    /// For each decision, its action for the lowest value. Those for the other values follow it.
    std::vector<model::ActionId> firstPick;
    /// For each decision, its place in the order of picking.
    std::vector<std::size_t> place;
    model::ActionId start = 0;
};

/// The designs that one composite stands for: a single one, or all.
struct Reading {
    Reading(const model::Network& network, std::vector<model::Decision> names, logic::DesignSpace& space,
            logic::DesignSet designs);

    /// Throws an `InputError` if the text would be too long.
    const std::string& text(logic::Formula condition);

    logic::Scope scope;
    ConditionText conditions;
    /// Whether END is written. FSP does not wait for a process that has lost its END, so if one has, all ENDs are STOP.
    bool ends;
};

struct FspContext {
    const model::PartialModel& model;
    const FspLabels& labels;
    /// What conditions call the decisions.
    const std::vector<model::Decision>& names;
    /// Null unless the system is lifted.
    const Picker* picker;
    std::deque<Reading>& readings;
    /// Whether the text may use what LTSA lacks.
    bool keepsDecisions;
};

/// The definition of a primitive process.
std::string writeProcess(const FspContext& context, model::ProcessId id, Reading& reading, const std::string& name);

/// The fluents, asserts and progress properties. `systems` names the composite of each reading.
std::string writeProperties(const FspContext& context, const std::vector<std::string>& systems,
                            std::vector<Diagnostic>& diagnostics);

/// Groups the readings, by number, for which `write` gives the same text.
std::vector<std::vector<std::size_t>> groupAlike(std::deque<Reading>& readings,
                                                 const std::function<std::string(Reading&)>& write);

} // namespace partialmodel::exporting
