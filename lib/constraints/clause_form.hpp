#pragma once

#include "constraints/clauses.hpp"
#include "logic/design_space.hpp"

namespace partialmodel::constraints {

/// Turns conditions on the decisions into clauses. Every further variable is defined in both directions, so a design
/// extends to exactly one solution, and solutions can be counted.
class ClauseForm {
public:
    /// The arguments must outlive it.
    ClauseForm(const logic::Formulas& formulas, logic::ClauseSink& sink, const Budget& budget);

    /// Calls `emit` with clauses that together say the formula. Only the definitions that they use go to the sink.
    void split(logic::Formula formula, const std::function<void(std::span<const Literal>)>& emit);
    void require(std::span<const logic::Formula> formulas);

    Literal literal(logic::Formula formula);
    /// All sets must come from one space.
    Literal literal(const logic::DesignSpace& space, logic::DesignSet set);
    const logic::OrderEncoding& decisions() const { return decisions_; }
    /// The variables after this one are defined by those up to it.
    int lastDecisionVariable() const { return lastDecisionVariable_; }

private:
    Literal known(logic::Formula formula) const { return (formula.negated() ? -1 : 1) * ofNode_[formula.node()]; }
    Literal define(logic::Formula node);
    Literal define(const logic::DesignSpace& space, logic::DesignSet node);

    const logic::Formulas& formulas_;
    logic::ClauseSink& sink_;
    const Budget& budget_;
    logic::OrderEncoding decisions_;
    int lastDecisionVariable_;
    std::vector<Literal> ofNode_;
    std::unordered_map<logic::DesignSet, Literal> ofSet_{{logic::noDesigns, -logic::trueLiteral},
                                                         {logic::allDesigns, logic::trueLiteral}};
    /// The call of `split` that last met each formula, since conjunctions can share their parts.
    std::vector<std::uint32_t> splitBy_;
    std::uint32_t splits_ = 0;
    std::vector<logic::Formula> conjuncts_;
    std::vector<Literal> clause_;
};

} // namespace partialmodel::constraints
