#pragma once

#include "model/designs.hpp"

#include <partialmodel/check.hpp>

namespace partialmodel::verdict {

inline constexpr std::size_t mostFixTerms = 400;

/// `failing` has exactly the designs that fail. `holdsIn` is left empty if it would take long.
Explanation explain(const model::PartialModel& model, model::Designs& designs, logic::DesignSet failing);

/// Its two ways, for any disjoint sets and for any solver. The second leaves `holdsIn` empty.
Explanation explainByDiagrams(const model::PartialModel& model, logic::DesignSpace& space, logic::DesignSet holding,
                              logic::DesignSet failing);
Explanation explainBySolver(const model::PartialModel& model, constraints::DesignSolver& solver,
                            logic::DesignSpace& space, logic::DesignSet failing);

/// A decision's name as an expression has it.
std::string spell(const model::PartialModel& model, logic::VariableId decision);

/// A short expression over the decisions that is true in `holding` and false in `failing`, if there is one.
std::optional<std::string> findFix(const model::PartialModel& model, logic::DesignSpace& space,
                                   logic::DesignSet holding, logic::DesignSet failing);
/// The same for covers of the two sets, which may overlap only where there is no design.
std::optional<std::string> findFix(const model::PartialModel& model, logic::DesignSpace& space,
                                   const logic::Cover& holding, const logic::Cover& failing);

} // namespace partialmodel::verdict
