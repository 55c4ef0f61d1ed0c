#pragma once

#include "syntax/conditions.hpp"

namespace partialmodel::syntax {

/// The most operators and propositions that one formula may have, once its quantifiers are written out.
inline constexpr std::size_t maxFormulaSize = 1'000'000;

/// The actions that a label stands for. None means that the system lacks it.
using ActionLookup = std::function<std::vector<model::ActionId>(const std::string& label)>;

/// A fluent for each process that a test is about. Throws `InputError` if there is none.
using StateLookup = std::function<std::vector<model::Fluent>(const StateTest& test, const Scope& scope)>;

/// The actions of all the labels, ascending. Warns of a label that the system lacks.
std::vector<model::ActionId> actionsOf(const Label& label, const Scope& scope, const ActionLookup& lookup,
                                       Evaluator& evaluator);

/// A model's fluents and asserts, which it turns into properties. Their syntax trees must outlive it.
class Assertions {
public:
    Assertions(Evaluator& evaluator, Conditions& conditions) : evaluator_(evaluator), conditions_(conditions) {}

    void define(const FluentDefinition& fluent);
    void define(const AssertDefinition& assertion);
    void define(const PossibleDefinition& possible) { possibles_.push_back(&possible); }
    /// Without it, a formula cannot speak of states.
    void useStates(StateLookup lookup) { states_ = std::move(lookup); }

    /// Adds a property to the model for each assert and each `possible`. Then adds the options' formulas and
    /// possibilities to its sources and its properties; if there are any, no other property is checked by default.
    void addProperties(const LoadOptions& options, const ActionLookup& lookup);
    /// The property that some run reaches the goal.
    model::Property possibility(const Name& name, const Ltl& goal, Scope scope, const ActionLookup& lookup);
    model::Temporal lower(const Ltl& formula, Scope scope, const ActionLookup& lookup);

private:
    class Lowering;
    /// A definition at one value of its indices.
    struct Instance {
        const FluentDefinition* fluent = nullptr;
        const AssertDefinition* assertion = nullptr;
        Scope scope;
    };

    void add(const Name& name, const Label& indices, Instance instance);

    Evaluator& evaluator_;
    Conditions& conditions_;
    /// By names such as `BUSY.2`.
    std::unordered_map<std::string, Instance> instances_;
    std::set<std::string> names_;
    std::vector<std::pair<std::string, Instance>> asserts_;
    std::vector<const PossibleDefinition*> possibles_;
    StateLookup states_;
};

} // namespace partialmodel::syntax
