#pragma once

#include "workspace/lsp/names.hpp"

namespace partialmodel::lsp {

/// Whether the name at the cursor is a field of Promela's `typedef features`.
bool isFeatureField(const Names& names);

/// The edit that puts a value in place of each test of the feature at the cursor, and deletes its field. It is null
/// unless that is a plain field, which the text names only as `VARIABLE.FIELD`.
Json featureEdit(const Names& names, int value);

} // namespace partialmodel::lsp
