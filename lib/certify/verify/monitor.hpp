#pragma once

#include "model/property.hpp"

#include <functional>

namespace partialmodel::proof {

using logic::Formula;

/// The negation of a temporal formula, with "not" only on the atoms. A run violates the formula by satisfying `root`.
struct Monitor {
    enum class Op : std::uint8_t { Rigid, Fluent, Actions, And, Or, Next, Until, Release };
    struct Node {
        Op op = Op::Rigid;
        /// Earlier nodes.
        std::vector<std::uint32_t> operands;
        Formula condition;
        std::uint32_t fluent = 0;
        std::vector<model::ActionId> actions;
        bool negated = false;
        auto operator<=>(const Node&) const = default;
    };
    /// A formula for each node, or for each fluent.
    using Values = std::vector<Formula>;
    /// Whether a position's action is one of these.
    using Happens = std::function<Formula(const std::vector<model::ActionId>&)>;

    explicit Monitor(const model::Temporal& property);

    /// Whether every violation shows in a finite run.
    bool isSafety() const;
    Values initialFluents() const;
    Values fluentsAfter(logic::Formulas& formulas, const Happens& happens, const Values& before) const;
    /// The truth of the nodes at one position, given that of the `owable` ones at the next. Without `later`, this
    /// position repeats for ever.
    Values truth(logic::Formulas& formulas, const Happens& happens, const Values& fluentValues,
                 const Values* later) const;
    /// After a run has stopped, no action happens and the fluents stay as they are.
    Values truthWhenIdle(logic::Formulas& formulas, const Values& fluentValues) const;

    std::vector<Node> nodes;
    std::uint32_t root = 0;
    /// The nodes that a position can be left to satisfy by the one before, and the root. Ascending.
    std::vector<std::uint32_t> owable;
    /// Those that the root depends on.
    std::vector<model::Fluent> fluents;
};

} // namespace partialmodel::proof
