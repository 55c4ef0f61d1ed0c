#pragma once

#include "fsp/tree.hpp"
#include "syntax/conditions.hpp"

namespace partialmodel::fsp {

inline constexpr std::size_t maxDecisions = 1'000'000;

/// Adds the decisions that a model declares.
class DecisionTable {
public:
    DecisionTable(syntax::Evaluator& evaluator, syntax::Conditions& conditions)
        : evaluator_(evaluator), conditions_(conditions), indices_(evaluator.model().decisions.size()) {}

    void declare(const DecisionDefinition& definition);
    /// For a maybe-transition.
    void declare(const model::Decision& decision);
    /// Call after the last constant: throws if one has a decision's name.
    void checkNames() const;
    /// The decisions by their indices, so that `A[i]` and `B[i]` lie together in a set of designs.
    std::vector<logic::VariableId> order() const;

private:
    void add(const DecisionDefinition& definition, const syntax::Scope& scope, std::vector<syntax::Value>& indices);

    syntax::Evaluator& evaluator_;
    syntax::Conditions& conditions_;
    std::vector<std::vector<syntax::Value>> indices_;
};

} // namespace partialmodel::fsp
