#pragma once

#include "fsp/tree.hpp"
#include "support/budget.hpp"

namespace partialmodel::fsp {

/// The declarations of all the texts, in order. Throws `InputError`; warnings go to `diagnostics`.
/// `hasMaybe`, if given, is set if some label has MTSA's `?`.
std::vector<Declaration> parse(const model::Sources& sources, std::vector<Diagnostic>& diagnostics,
                               const Budget& budget, bool* hasMaybe = nullptr);

} // namespace partialmodel::fsp
