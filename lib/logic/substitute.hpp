#pragma once

#include "logic/formula.hpp"
#include "support/budget.hpp"

namespace partialmodel::logic {

/// A formula of one pool in another, or in the same, with each atom replaced.
Formula substitute(const Formulas& from, Formula formula, Formulas& to, const std::function<Formula(Atom)>& replace,
                   const Budget& budget);

/// A pool that has the same variables, and no formulas yet.
Formulas withVariablesOf(const Formulas& formulas);

} // namespace partialmodel::logic
