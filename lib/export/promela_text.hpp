#pragma once

#include "logic/design_queries.hpp"

/// Pieces of Promela. Each expression can stand as an operand without further brackets.
namespace partialmodel::exporting::promela {

using Text = std::string;
using Texts = std::vector<Text>;

/// These fold the constants "true" and "false".
Text all(const Texts& operands);
Text any(const Texts& operands);
Text negation(const Text& operand);
Text conditional(const Text& condition, const Text& then, const Text& otherwise);

Text indented(const Text& lines);
/// Statements one after the other. Empty ones are left out.
Text sequence(const Texts& statements);
/// The same for statements that neither block nor choose, as few steps of the search as SPIN allows.
Text deterministic(const Texts& statements);
/// An `if` or a `do`.
Text selection(const Texts& options, bool repeats = false);
/// Ends the run, without an error, unless the condition holds.
Text assume(const Text& condition);
/// Prints a user's name when SPIN replays a trail. `suffix` may have a `%d` for `value`.
Text print(const std::string& name, const Text& suffix = "", const Text& value = "");

/// The label at the end of the process.
inline constexpr std::string_view endLabel = "done";

/// A number from 0 to `highest`. If that is 0, it needs no storage, and its name is "0".
struct Variable {
    Text name;
    int highest = 0;

    Text isIn(std::span<const logic::Interval> values) const;
    Text is(int value) const;
    /// Empty if nothing changes.
    Text becomes(const Text& value) const;
};

class Declarations {
public:
    /// The identifier has a number of its own, so it is no keyword or macro, whatever the name.
    Variable add(char prefix, const std::string& name, int highest = 1);
    const Text& text() const { return text_; }

private:
    Text text_;
    std::size_t count_ = 0;
};

/// Formulas over the decisions, each of which is stored as its distance from its lowest value. A long subformula gets a
/// variable, so the text grows no faster than the pool.
class Conditions {
public:
    Conditions(const logic::Formulas& formulas, const std::vector<Variable>& decisions, Declarations& declarations);

    Text of(logic::Formula formula);
    /// The assignments that must run before the expressions given out since the last call.
    Texts takeAssignments();
    bool mentions(logic::VariableId decision) const { return mentioned_[decision]; }

private:
    Text known(logic::Formula formula) const;
    Text describe(logic::Formula node);

    const logic::Formulas& formulas_;
    const std::vector<Variable>& decisions_;
    Declarations& declarations_;
    std::vector<bool> mentioned_;
    std::unordered_map<std::uint32_t, Text> texts_;
    Texts assignments_;
};

} // namespace partialmodel::exporting::promela
