#include "checking.hpp"
#include "command.hpp"
#include "result_text.hpp"
#include "watchdog.hpp"

#include <partialmodel/edit.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

ExitCode reportObstacle(const Invocation& invocation, const Resolution& resolution) {
    const Result& obstacle = *resolution.obstacle;
    const bool isFalse = obstacle.verdict == Verdict::False;
    const std::string message =
        !resolution.conflict.empty()
            ? fmt::format("--to-hold asks for {}, which no design meets together", listed(resolution.conflict))
        : isFalse ? fmt::format("{} is False, so no constraint can make it hold, as --to-hold asks", obstacle.property)
                  : fmt::format("it is not known which designs satisfy {}: {}", obstacle.property, obstacle.reason);
    invocation.warn({{.severity = Severity::Error, .message = message}});
    if (invocation.wantsJson()) {
        printJson({{"property", obstacle.property},
                   {"verdict", toString(obstacle.verdict)},
                   {"text", nullptr},
                   {"conflict", resolution.conflict.empty() ? Json() : Json(resolution.conflict)}});
    }
    return isFalse ? ExitCode::Refuted : ExitCode::Unknown;
}

void replaceFiles(const Invocation& invocation, const Model& model, const Resolution& resolution) {
    Watchdog::disarm();
    replaceSources(model, resolution);
    Json changed = Json::array();
    for (const SourceText& file : resolution.changed) {
        changed.push_back(file.name);
    }
    if (invocation.wantsJson()) {
        printJson({{"changed", changed}});
    }
}

ExitCode runResolve(const Invocation& invocation) {
    if (invocation.has("--in-place") && invocation.has("--output")) {
        throw InputError("give --in-place or --output, but not both");
    }
    const Model model = invocation.load();
    const Resolution resolution = resolve(
        model, {.toHold = invocation.values("--to-hold"), .fairness = fairnessOf(invocation)}, invocation.control());
    if (resolution.obstacle) {
        return reportObstacle(invocation, resolution);
    }
    invocation.warn(resolution.diagnostics);
    if (invocation.has("--in-place")) {
        replaceFiles(invocation, model, resolution);
    } else {
        invocation.deliver(resolution.text);
    }
    return ExitCode::Success;
}

const Registration resolveCommand({
    .name = "resolve",
    .summary = "Rewrite the source for the decisions that have been made",
    .examples = {"pm-sat resolve copier.arch --assume 'P.copy.GET == 1'",
                 "pm-sat resolve copier.arch --to-hold deadlock --in-place"},
    .flags = {{"--to-hold", Flag::Kind::Texts, "PROPERTY", "add the constraint that turns its Maybe into True"},
              {"--fairness",
               Flag::Kind::Text,
               "KIND",
               "for a formula under --to-hold",
               {"choice", "none", "weak", "strong"}},
              {"-o,--output", Flag::Kind::Text, "FILE", "write the whole model to this file"},
              {"--in-place", Flag::Kind::Switch, "", "replace the files that change"}},
    .run = runResolve,
});

} // namespace
} // namespace pmsat
