#pragma once

#include "fsp/tree.hpp"
#include "syntax/input.hpp"

/// Passes over text by its tokens, without parsing it.
namespace partialmodel::fsp {

/// Reads one of MTSA's declarations for controller synthesis and the like, with a warning that it is skipped.
bool skipSynthesis(syntax::Input& input, syntax::Iterator& at, Skipped& result);

/// After an error in the declaration that begins at `start`: the place before the next declaration, or before the comma
/// of the next local process.
syntax::Iterator resumeAfterError(syntax::Input& input, syntax::Iterator start);

} // namespace partialmodel::fsp
