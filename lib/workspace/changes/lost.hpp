#pragma once

#include "workspace/changes/matching.hpp"
#include "workspace/changes/version.hpp"

#include <partialmodel/changes.hpp>

namespace partialmodel::changes {

/// Finds the designs of a new version that were designs of the old, in which a property held there, and fails here.
/// A new decision can have any value. One that is gone has its `values` entry where it can, and else any that held.
class LossFinder {
public:
    /// The arguments must outlive it. The designs are those of the versions' surveys.
    LossFinder(const Version& before, model::Designs& oldDesigns, const Version& now, model::Designs& newDesigns,
               const Matching& matching, const std::vector<std::optional<int>>& values, const Budget& budget);

    /// Each set is exactly the designs that fail in its version.
    std::optional<LostDesigns> find(logic::DesignSet failedBefore, logic::DesignSet failsNow,
                                    Budget::Clock::duration countAllowance);

private:
    logic::DesignSet held(logic::DesignSet failed);
    logic::Formula translate(const logic::Formulas& formulas, logic::Formula formula);
    logic::Formula translate(logic::Atom atom);

    const Version& before_;
    model::Designs& oldDesigns_;
    const Version& now_;
    model::Designs& newDesigns_;
    const Matching& matching_;
    const Budget& budget_;
    std::vector<bool> isGone_;
    logic::DesignSet asResolved_ = logic::allDesigns;
    /// The new version under the constraints of both. Decisions that are gone follow its own, if those need them.
    model::PartialModel joint_;
    std::map<logic::VariableId, logic::VariableId> standIns_;
    std::optional<model::Designs> designs_;
};

} // namespace partialmodel::changes
