#include "gate.hpp"
#include "result_text.hpp"
#include "shards.hpp"
#include "terminal.hpp"
#include "watchdog.hpp"

#include <fmt/format.h>

namespace pmsat {

using namespace partialmodel;

ExitCode runShard(const Invocation& invocation, bool explains) {
    const Shard shard = parseShard(invocation.text("--shard"));
    if (!invocation.has("FILE")) {
        throw InputError("--shard needs a model");
    }
    for (const Flag& flag : gateFlags()) {
        if (invocation.has(flag.names)) {
            throw InputError(flag.names + " is about all designs, so give it to `pm-sat combine` and not to a shard");
        }
    }
    ShardOptions options{checkOptions(invocation), explains};
    if (invocation.has("--certificate")) {
        options.certificates = invocation.text("--certificate");
    }
    const Model model = loadForChecking(invocation);
    ShardRun run(model, shard, options, invocation.control());

    const auto conclude = [&](ExitCode code) {
        printText(
            invocation.wantsJson()
                ? run.toJson() + '\n'
                : "\nThese verdicts are about the shard alone. `pm-sat combine` joins the shards' --json output.\n");
        return code;
    };
    Results results;
    {
        const ExitHandler handler([&] { return conclude(ExitCode::Unknown); });
        std::optional<ResultWriter> writer;
        if (!invocation.wantsJson()) {
            writer.emplace(model, true);
            printText(fmt::format("Shard {} of system {}: {}.\n", toString(shard), model.system(),
                                  run.properties().empty() ? "nothing, since the work cannot be divided so far"
                                  : run.designs() == "1"
                                      ? listed(run.properties()) + ", in all designs"
                                      : listed(run.properties()) + ", in the designs with " + run.designs()));
        }
        results = run.run([&](const Result& result, const std::string& designs) {
            const auto held = ExitHandler::hold();
            printText(writer ? writer->write(result, designs) : "");
            invocation.warn(result.diagnostics);
        });
    }
    printDiagnostics(results.clash);
    return conclude(exitCodeOf(results, explains));
}

} // namespace pmsat
