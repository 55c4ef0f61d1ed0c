#include "checking.hpp"
#include "result_text.hpp"
#include "support/disk.hpp"
#include "terminal.hpp"

#include <partialmodel/report.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

ExitCode run(const Invocation& invocation) {
    const std::string output = invocation.text("--output");
    for (const std::string& file : invocation.values("FILE")) {
        if (std::error_code absent; std::filesystem::equivalent(file, output, absent)) {
            throw InputError(fmt::format("the report would replace the model's file '{}'", file));
        }
    }
    const CheckOptions options = checkOptions(invocation);
    const Model model = loadForChecking(invocation);
    const Report page = report(model, options, invocation.control(),
                               [&](const Result& result, const std::string&) { invocation.warn(result.diagnostics); });
    printDiagnostics(page.results.clash);
    printDiagnostics(page.diagnostics);
    if (output == "-") {
        invocation.deliver(page.html);
    } else if (replaceFile(output, page.html); invocation.wantsJson()) {
        Json json = toJson(model, page.results, true);
        json["output"] = output;
        printJson(json);
    } else {
        printText(heading(model, page.results.designs));
        for (const Result& result : page.results.results) {
            printText(fmt::format("{}: {}{}\n", result.property, toString(result.verdict),
                                  result.proved || result.verdict == Verdict::Unknown ? "" : ", not proved"));
        }
        printText(fmt::format("Wrote {}.\n", output));
    }
    return exitCodeOf(page.results, true);
}

std::vector<Flag> flags() {
    std::vector<Flag> flags = checkingFlags();
    flags.push_back({"-o,--output", Flag::Kind::Text, "FILE.html", "where to write the page", {}, true});
    return flags;
}

const Registration registration({
    .name = "report",
    .summary = "Explain the verdicts on one HTML page, on which decisions can be tried out",
    .examples = {"pm-sat report copier.arch -o copier.html",
                 "pm-sat report table.fsp -D N=100 --property deadlock -o table.html"},
    .flags = flags(),
    .run = run,
});

} // namespace
} // namespace pmsat
