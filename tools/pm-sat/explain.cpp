#include "checking.hpp"

namespace pmsat {
namespace {

const Registration explainCommand({
    .name = "explain",
    .summary = "Check, and tell which decisions matter, which can wait, and what constraint mends a Maybe",
    .examples = {"pm-sat explain copier.arch", "pm-sat explain table.fsp --property deadlock --json"},
    .flags = checkFlags(),
    .run = [](const Invocation& invocation) { return runCheck(invocation, true); },
    .needsModel = false,
});

} // namespace
} // namespace pmsat
