#pragma once

#include "edit/merge/inputs.hpp"

namespace partialmodel::edit {

/// A merged model's source.
struct Draft {
    std::string text;
    std::vector<Diagnostic> warnings;
};

/// These keep the inputs' own definitions, and put a guard or an alternative where they differ. The result is right
/// only if the inputs are built alike, so it has to be checked.
Draft mergeFspSources(Inputs& inputs);
Draft mergeArchfaceSources(Inputs& inputs);

/// These write out states, and are right for any inputs.
Draft mergeFspStates(Inputs& inputs);
Draft mergeArchfaceStates(Inputs& inputs);

} // namespace partialmodel::edit
