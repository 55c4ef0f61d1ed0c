#pragma once

#include "logic/design_queries.hpp"

namespace partialmodel::logic {

/// Reads guards within one set of designs. A guard on a single variable costs no pass over the set's diagram.
class Scope {
public:
    Scope(DesignSpace& space, DesignSet designs);

    /// `always` or `never` if all designs in the scope agree on the guard, else the guard itself.
    Formula simplify(Formula guard) { return guard == always ? guard : simplifyNonTrivial(guard); }
    /// The simplified guard's set. So `allDesigns` stands for the whole scope.
    DesignSet of(Formula guard) { return guard == always ? allDesigns : space_.of(simplify(guard)); }
    /// Whether a design of the scope lies in `set`.
    bool meets(DesignSet set);
    bool isSingleDesign() const;

    DesignSpace& space() const { return space_; }
    DesignSet designs() const { return designs_; }

private:
    Formula simplifyNonTrivial(Formula guard);

    DesignSpace& space_;
    DesignSet designs_;
    std::vector<ValueSet> values_;
    /// Whether the scope is every combination of `values_`.
    bool isProduct_ = true;
    std::unordered_map<std::uint32_t, Formula> simplified_;
};

} // namespace partialmodel::logic
