#include "command.hpp"
#include "result_text.hpp"

#include <partialmodel/lints.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>

namespace pmsat {
namespace {

using namespace partialmodel;

std::vector<int> valuesOf(const Decision& decision) {
    std::vector<int> values(std::int64_t{decision.highest} - decision.lowest + 1);
    std::iota(values.begin(), values.end(), std::int64_t{decision.lowest});
    return values;
}

Json toJson(const Lints& lints) {
    Json list = Json::array();
    for (const auto& [kind, subject, diagnostic] : lints.found) {
        list.push_back({{"kind", kind == Lint::Kind::UnreachableBranch ? "unreachable_branch" : "idle_decision"},
                        {"subject", subject},
                        {"file", diagnostic.position.file},
                        {"line", diagnostic.position.line},
                        {"column", diagnostic.position.column},
                        {"message", diagnostic.message}});
    }
    return list;
}

std::vector<Diagnostic> diagnosticsOf(const Lints& lints) {
    std::vector<Diagnostic> diagnostics;
    diagnostics.reserve(lints.found.size() + 1);
    for (const Lint& lint : lints.found) {
        diagnostics.push_back(lint.diagnostic);
    }
    if (!lints.stoppedBecause.empty()) {
        diagnostics.push_back({Severity::Note,
                               {},
                               fmt::format("the search for unreachable branches and idle decisions is incomplete, "
                                           "since {}; --lint-seconds sets its time",
                                           lints.stoppedBecause)});
    }
    return diagnostics;
}

Json toJson(const Model& model, const std::vector<Decision>& decisions, const Freedom& freedom, const Lints& lints) {
    Json list = Json::array();
    for (const Decision& decision : decisions) {
        const std::vector<int>& possible = freedom.possibleValues.at(decision.name);
        list.push_back({{"name", decision.name},
                        {"values", valuesOf(decision)},
                        {"forced", possible.size() == 1 ? Json(possible[0]) : Json()},
                        {"possible", possible},
                        {"file", decision.position.file},
                        {"line", decision.position.line}});
    }
    return {{"system", model.system()},
            {"designs", freedom.designs},
            {"systems", model.systems()},
            {"decisions", std::move(list)},
            {"threads", model.threads()},
            {"protocols", model.protocols()},
            {"properties", model.properties()},
            {"lints", toJson(lints)},
            {"lints_complete", lints.stoppedBecause.empty()}};
}

std::string toText(const Model& model, const std::vector<Decision>& decisions, const Freedom& freedom) {
    std::string text = heading(model, freedom.designs);
    if (model.systems().size() > 1) {
        text += fmt::format("--system can name {}.\n", listed(model.systems(), 40));
    }
    text += decisions.empty() ? "\nThere are no decisions.\n" : "\n";
    std::size_t width = 0;
    for (const Decision& decision : decisions) {
        width = std::max(width, decision.name.size());
    }
    for (const Decision& decision : decisions) {
        std::vector<std::string> values;
        for (const int value : freedom.possibleValues.at(decision.name)) {
            values.push_back(describeValue(decision, value));
        }
        text +=
            fmt::format("{:{}}  {} {}  ({}:{})\n", decision.name, width, values.size() == 1 ? "is forced to" : "can be",
                        listed(values, 12, "or"), decision.position.file, decision.position.line);
    }
    return text;
}

ExitCode runDecisions(const Invocation& invocation) {
    const Model model = invocation.load();
    const Freedom freedom = findFreedom(model, invocation.control());
    const std::optional<unsigned> seconds = invocation.count("--lint-seconds");
    const Lints lints =
        findLints(model, invocation.control(), seconds ? std::chrono::seconds(*seconds) : usualLintAllowance);
    invocation.warn(diagnosticsOf(lints));
    if (invocation.wantsJson()) {
        printJson(toJson(model, listDecisions(model), freedom, lints));
    } else {
        printText(toText(model, listDecisions(model), freedom));
    }
    return ExitCode::Success;
}

const Registration decisionsCommand({
    .name = "decisions",
    .summary = "List the decisions, their values and their source, and those that the constraints already force",
    .examples = {"pm-sat decisions copier.arch", "pm-sat decisions copier.arch --assume 'P.copy.GET == 1' --json"},
    .flags = {{"--lint-seconds", Flag::Kind::Count, "SECONDS",
               "how long to look for unreachable branches, and for decisions that change nothing (default: 1)"}},
    .run = runDecisions,
});

} // namespace
} // namespace pmsat
