#pragma once

#include <partialmodel/edit.hpp>

namespace partialmodel::edit {

/// Replaces the files of a model that was loaded from disk: all that change, or none. Throws `InputError` if one cannot
/// be written, or has been edited since it was loaded.
void replaceSources(const Model& model, const Resolution& resolution);

} // namespace partialmodel::edit
