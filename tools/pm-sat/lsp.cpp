#include "command.hpp"

#include <partialmodel/language_server.hpp>

#include <unistd.h>

#include <csignal>

namespace pmsat {
namespace {

ExitCode runLsp(const Invocation& invocation) {
    // An editor that goes away ends the session, but not by a signal.
    std::signal(SIGPIPE, SIG_IGN);
    // The protocol asks for 1 if there was no shutdown.
    return partialmodel::serveEditor(STDIN_FILENO, STDOUT_FILENO, invocation.control()) ? ExitCode::Success
                                                                                        : ExitCode::Refuted;
}

const Registration lspCommand({
    .name = "lsp",
    .summary = "Serve an editor, by the Language Server Protocol on standard input and output",
    .examples = {"pm-sat lsp"},
    .flags = {{"--stdio", Flag::Kind::Switch, "", "changes nothing; some editors pass it"}},
    .run = runLsp,
    .readsModel = false,
});

} // namespace
} // namespace pmsat
