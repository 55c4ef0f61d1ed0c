#pragma once

#include "api/question.hpp"

namespace partialmodel::exporting {

/// One Promela process that picks a design and runs it. An assertion can fail exactly if some design fails, so SPIN's
/// plain safety search answers the question. The title, which must be one line, becomes a comment.
std::string writePromela(api::Question& question, const std::string& title);

} // namespace partialmodel::exporting
