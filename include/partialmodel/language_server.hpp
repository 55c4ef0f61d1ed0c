// The server behind `pm-sat lsp`. Link to partialmodel::workspace.
//
//     std::signal(SIGPIPE, SIG_IGN);
//     return serveEditor(STDIN_FILENO, STDOUT_FILENO) ? 0 : 1;

#pragma once

#include <partialmodel/conform.hpp>

namespace partialmodel {

/// Speaks the Language Server Protocol on two file descriptors, until the client says `exit` or goes away, or `control`
/// stops it. Bad input never ends it. Returns whether the client had asked for `shutdown`. Each check has the memory
/// limit of `control`, and `helper` is as for `conform`.
bool serveEditor(int input, int output, const Control& control = {},
                 const std::filesystem::path& helper = PARTIALMODEL_JAVA_HELPER);

} // namespace partialmodel
