#pragma once

#include "api/model_data.hpp"
#include "verdict/survey.hpp"

namespace partialmodel::changes {

/// A model, and the values that its constraints leave.
struct Version {
    /// May throw `Interrupted`.
    Version(Model loaded, const Budget& budget);

    const model::PartialModel& inner() const { return model.data().model; }
    std::optional<int> forcedValue(logic::VariableId decision) const;
    /// The value's own name, or nothing.
    std::string meaningOf(logic::VariableId decision, std::optional<int> value) const;
    /// Checks those of the options' properties that this version has.
    verdict::Survey survey(CheckOptions options, const Control& control, verdict::Depth depth) const;

    Model model;
    /// For each decision, ascending. Without any design, they are the declared values.
    std::vector<std::vector<int>> possible;
    /// If it has no design, why.
    std::vector<Diagnostic> clash;
};

} // namespace partialmodel::changes
