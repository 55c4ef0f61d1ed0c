#pragma once

#include "api/question.hpp"

namespace partialmodel::exporting {

/// Binary AIGER in its plainest form: latches start at 0, there are no constraints, and the one output can become 1
/// exactly if some design fails. The title goes into the comment section.
std::string writeAiger(api::Question& question, const std::string& title);

} // namespace partialmodel::exporting
