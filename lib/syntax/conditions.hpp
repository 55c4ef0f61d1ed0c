#pragma once

#include "logic/design_space.hpp"
#include "syntax/evaluator.hpp"
#include "syntax/fold.hpp"

namespace partialmodel::syntax {

/// The most pairs of values that the arithmetic on decisions in one expression may combine.
inline constexpr std::int64_t maxValuePairs = 4'000'000;

/// Turns expressions over a model's decisions into formulas. A name is a variable or constant if there is one, else
/// the decision that is so spelt, else a value name of the decision that it is compared with.
///
/// Arithmetic may fail under some values of the decisions only, as `10 / D` does. Such faults are collected, and
/// `rejectFaults` makes an error of any that a design can meet.
class Conditions {
public:
    /// Values with the designs that give them, which do not overlap.
    using Cases = std::vector<std::pair<int, logic::Formula>>;

    explicit Conditions(Evaluator& evaluator) : evaluator_(evaluator), formulas_(evaluator.model().network.formulas) {}

    /// The designs in which the expression is not 0. It is only evaluated in those of `given`.
    logic::Formula truth(const Expression& expression, const Scope& scope, logic::Formula given = logic::always);
    /// The designs in which it is above 0, which is LTSA's test for `rigid` and `initially`.
    logic::Formula positive(const Expression& expression, const Scope& scope);
    /// The values of a numeric expression, in ascending order.
    Cases cases(const Expression& expression, const Scope& scope);
    /// Adds a constraint to the model, with the expression's source and the scope's values as its text.
    void require(const Expression& expression, const Scope& scope);
    /// Adds each text to the model's sources as `--assume`, and requires it.
    void assume(const std::vector<std::string>& assumptions);
    /// Records a fault that is an error if a design lies in `when`.
    void forbid(logic::Formula when, std::string message, Span where);
    /// Call once, when the model has all its decisions, guards and constraints.
    void rejectFaults() const;
    void rejectFaults(logic::DesignSpace& space) const;

    std::optional<logic::VariableId> findDecision(const std::string& name);
    Evaluator& evaluator() const { return evaluator_; }

private:
    using Term = std::variant<Value, logic::VariableId, Cases>;
    struct Semantics;
    struct Fault {
        logic::Formula when;
        std::string message;
        Span where;
    };

    Term evaluate(const Expression& expression, const Scope& scope);
    std::optional<logic::VariableId> decisionNamed(const Expression& name, const Scope& scope);
    Term named(const Expression& name, const Scope& scope, Comparand comparand);
    Term combine(const Term& left, Operator op, const Term& right, Span where);
    logic::Formula compare(logic::VariableId decision, Operator op, int value);
    logic::Formula test(const Term& term, Operator op, Span where);
    Cases casesOf(const Term& term, Span where);
    void restrictFaults(std::size_t first, logic::Formula given);

    Evaluator& evaluator_;
    logic::Formulas& formulas_;
    std::unordered_map<std::string, logic::VariableId> decisions_;
    logic::VariableId indexed_ = 0;
    std::vector<Fault> faults_;
    std::int64_t pairs_ = 0;
};

} // namespace partialmodel::syntax
