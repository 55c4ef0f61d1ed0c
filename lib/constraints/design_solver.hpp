#pragma once

#include "constraints/clause_form.hpp"
#include "constraints/repairing_solver.hpp"
#include "logic/cover.hpp"

namespace partialmodel::constraints {

/// Holds Φ_M in a SAT solver, and answers questions about sets that diagrams describe. A design is a valuation that
/// satisfies the constraints, while a diagram may hold other valuations too.
class DesignSolver {
public:
    using Sets = std::vector<logic::DesignSet>;

    /// The pool and the space must outlive it.
    DesignSolver(const logic::Formulas& formulas, std::vector<logic::Formula> constraints, logic::DesignSpace& space);

    /// Whether some design lies in all the sets.
    bool meets(const Sets& sets);
    /// After `meets` has found one: that design.
    logic::Valuation design() const;
    int value(logic::VariableId decision) const;

    /// A design of `set`. It has the preferred values of as many of `decisions` as is easy to arrange.
    std::optional<logic::Valuation> nearest(logic::DesignSet set, const logic::Valuation& preferred,
                                            const std::vector<logic::VariableId>& decisions);
    /// A cube over `decisions` that holds `valuation`, and no design of `avoided`, and cannot grow. The values that
    /// `valuation` gives to `decisions` must rule those designs out.
    logic::Cube cubeAround(const logic::Valuation& valuation, const std::vector<logic::VariableId>& decisions,
                           logic::DesignSet avoided);
    /// That each of the decisions has its value.
    Sets valuesOf(const logic::Valuation& valuation, const std::vector<logic::VariableId>& decisions);

    /// There must be a design for these two.
    logic::ValueSet possibleValues(logic::VariableId decision);
    std::vector<logic::ValueSet> possibleValues();

    /// Decisions that tell whether a design lies in the set, with none to spare.
    std::vector<logic::VariableId> decisionsThatSettle(logic::DesignSet set);
    /// At most `limit` cubes over such decisions, in which just the designs of the set lie.
    logic::Cover cover(logic::DesignSet set, const std::vector<logic::VariableId>& decisions, std::size_t limit);
    /// The values that the designs of a set give to these decisions, unless there are more than `limit` combinations.
    std::optional<logic::DesignSet> project(logic::DesignSet set, const std::vector<logic::VariableId>& decisions,
                                            std::size_t limit);

private:
    std::vector<Literal> literalsOf(const Sets& sets);
    void dropNeedless(logic::DesignSet set, std::vector<logic::Cube>& cubes);

    const logic::Formulas& formulas_;
    std::vector<logic::Formula> constraints_;
    logic::DesignSpace& space_;
    RepairingSolver solver_;
    ClauseForm form_;
};

} // namespace partialmodel::constraints
