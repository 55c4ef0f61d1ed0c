#pragma once

#include "export/promela_text.hpp"
#include "logic/design_queries.hpp"

namespace partialmodel::exporting::promela {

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
