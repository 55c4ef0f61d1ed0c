#pragma once

#include "workspace/lsp/names.hpp"

namespace partialmodel::lsp {

/// For each Maybe that is declared on these lines, the action that adds its `require`. The project must be loaded.
Json requireActions(const Project& project, Files& files, const TextFile& file, Span lines);

/// The actions that resolve the decisions in a range. Those of Promela have their edits. The others take longer to
/// work out, and have their `condition` in `data` instead.
Json resolveActions(const Project& project, Files& files, const FilePointer& file, Span range);

/// The edit of such an action. Any thread may call it. Throws `InputError` or `Interrupted`.
Json resolvingEdit(const std::vector<FilePointer>& texts, LoadOptions options, const std::string& condition,
                   const Control& control);

} // namespace partialmodel::lsp
