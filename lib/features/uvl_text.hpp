#pragma once

#include "logic/formula.hpp"
#include "support/budget.hpp"

namespace partialmodel::features {

/// A feature's name, in quotes if UVL needs them.
std::string spellInUvl(const std::string& name);

/// Constraints of UVL that say the formulas, none of which may be a constant. `atom` writes a name, or something in
/// brackets. Text cannot share its parts, so a long part that is used twice gets a constraint that defines it, under
/// a name from `newPart`.
std::vector<std::string> writeInUvl(const logic::Formulas& formulas, std::span<const logic::Formula> roots,
                                    const std::function<std::string(const logic::Atom&)>& atom,
                                    const std::function<std::string()>& newPart, const Budget& budget);

} // namespace partialmodel::features
