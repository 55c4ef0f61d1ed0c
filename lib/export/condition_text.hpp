#pragma once

#include "logic/scope.hpp"
#include "model/partial_model.hpp"

namespace partialmodel::exporting {

/// The most characters in one written condition. Text cannot share its parts as a formula does.
inline constexpr std::size_t maxConditionLength = 1'000'000;

/// Writes conditions on the decisions as the expressions that `when` and `require` take.
class ConditionText {
public:
    /// `decisions` gives the names to write. The formulas and the scope must outlive this object.
    ConditionText(std::vector<model::Decision> decisions, const logic::Formulas& formulas, logic::Scope& scope);

    /// An expression that agrees with the condition in the scope's designs, and names only decisions that the
    /// condition does. Nothing, if it would pass `maxConditionLength`.
    const std::optional<std::string>& of(logic::Formula condition);

private:
    std::string test(const logic::Atom& atom, bool negated) const;
    std::optional<std::string> asStructured(logic::Formula condition);
    std::optional<std::string> asCount(logic::DesignSet designs, const std::vector<logic::VariableId>& decisions);
    std::vector<logic::Formula> openOperands(logic::Formula conjunction);

    /// Holds only the decisions.
    model::PartialModel names_;
    const logic::Formulas& formulas_;
    logic::Scope& scope_;
    std::map<logic::Formula, std::optional<std::string>> written_;
};

} // namespace partialmodel::exporting
