#pragma once

#include "syntax/conditions.hpp"

namespace partialmodel::syntax {

inline constexpr std::size_t maxDecisions = 1'000'000;

/// Adds the decisions that a model declares.
class DecisionTable {
public:
    DecisionTable(Evaluator& evaluator, Conditions& conditions)
        : evaluator_(evaluator), conditions_(conditions), indices_(evaluator.model().decisions.size()) {}

    void declare(const DecisionDefinition& definition);
    /// For a maybe-transition.
    void declare(const model::Decision& decision);
    /// Call after the last constant: throws if one has a decision's name.
    void checkNames() const;
    /// The decisions by their indices, so that `A[i]` and `B[i]` lie together in a set of designs.
    std::vector<logic::VariableId> order() const;

private:
    void add(const DecisionDefinition& definition, const Scope& scope, std::vector<Value>& indices);
    std::map<int, std::string> namesOfValues(const DecisionDefinition& definition) const;

    Evaluator& evaluator_;
    Conditions& conditions_;
    std::vector<std::vector<Value>> indices_;
};

} // namespace partialmodel::syntax
