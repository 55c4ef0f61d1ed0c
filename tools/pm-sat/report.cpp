#include "checking.hpp"
#include "gate.hpp"
#include "partial_results.hpp"
#include "result_text.hpp"
#include "terminal.hpp"

#include <partialmodel/json.hpp>
#include <partialmodel/report.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

void summarise(const Invocation& invocation, const Model& model, const Results& results,
               const std::optional<std::string>& written, Json more = Json::object()) {
    if (invocation.wantsJson()) {
        more["output"] = written ? Json(*written) : Json();
        printJson(toJson(model, results, {.explained = true}), more);
        return;
    }
    printText(heading(model, results.designs));
    for (const Result& result : results.results) {
        printText(fmt::format("{}: {}{}\n", result.property, toString(result.verdict),
                              result.proved || result.verdict == Verdict::Unknown ? "" : ", not proved"));
    }
    if (results.results.size() > 1) {
        printText(fmt::format("All together: {}\n", toString(results.overall->result.verdict)));
    }
    printText(written ? fmt::format("Wrote {}.\n", *written) : "Stopped before the page was written.\n");
}

ExitCode runReport(const Invocation& invocation) {
    const std::string output = invocation.text("--output");
    const CheckOptions options = checkOptions(invocation);
    const ReportOptions wanted{invocation.has("--cost") ? std::optional(invocation.text("--cost")) : std::nullopt,
                               loadBaseline(invocation), invocation.has("--per-design")};
    invocation.protect({invocation.values("--baseline").begin(), invocation.values("--baseline").end()});
    const Model model = loadForChecking(invocation);
    const Report page = [&] {
        PartialResults partial(
            model, options, invocation.control(),
            [&](const Result& result, const std::string&) { invocation.warn(result.diagnostics); },
            [&](const Results& settled) {
                summarise(invocation, model, settled, std::nullopt);
                return ExitCode::Unknown;
            });
        return report(model, options, invocation.control(), partial.listener(), wanted);
    }();
    printDiagnostics(page.results.clash);
    printDiagnostics(page.diagnostics);
    if (!page.results.uncounted.empty()) {
        printDiagnostics({uncountedNote(page.results.uncounted)});
    }
    ExitCode code = exitCodeOf(page.results, true, options.together);
    Json more = Json::object();
    if (page.comparison && code != ExitCode::BadInput) {
        code = judgeAgainst(*page.comparison, invocation, more);
    }
    if (output == "-") {
        invocation.deliver(page.html);
    } else {
        writeFile(output, page.html);
        summarise(invocation, model, page.results, output, std::move(more));
    }
    return code;
}

std::vector<Flag> flags() {
    std::vector<Flag> flags = checkingFlags();
    flags.push_back({"-o,--output", Flag::Kind::Text, "FILE.html", "where to write the page", {}, true});
    flags.push_back({"--cost", Flag::Kind::Text, "EXPR", "what a design costs, as for `choose`"});
    flags.push_back(
        {"--together", Flag::Kind::Switch, "", "let the exit code follow the verdict on all properties together"});
    std::ranges::copy(gateFlags(), std::back_inserter(flags));
    return flags;
}

const Registration reportCommand({
    .name = "report",
    .summary = "Explain the verdicts on one HTML page, on which decisions can be tried out",
    .examples = {"pm-sat report copier.arch -o copier.html",
                 "pm-sat report table.fsp -D N=100 --property deadlock -o table.html"},
    .flags = flags(),
    .run = runReport,
});

} // namespace
} // namespace pmsat
