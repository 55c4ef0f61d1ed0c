#pragma once

#include "features/files.hpp"

namespace partialmodel::features {

/// For each attribute that has a number as its value, what the chosen features add up to.
std::map<std::string, model::Cost> numericAttributes(const Forest& forest, logic::Formulas& formulas);

} // namespace partialmodel::features
