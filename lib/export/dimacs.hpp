#pragma once

#include "support/budget.hpp"

#include <partialmodel/cnf.hpp>

namespace partialmodel::exporting {

/// The clauses, after a comment line with the title and one for each literal that has a name.
std::string writeDimacs(const Cnf& cnf, const std::string& title, const Budget& budget);

} // namespace partialmodel::exporting
