#include "command.hpp"
#include "result_text.hpp"

#include <partialmodel/lints.hpp>
#include <partialmodel/text.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>
#include <span>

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

Json toJson(const std::vector<SourceConstraint>& constraints) {
    Json list = Json::array();
    for (const auto& [text, position] : constraints) {
        list.push_back({{"text", text}, {"file", position.file}, {"line", position.line}, {"column", position.column}});
    }
    return list;
}

/// Indented lines, with no more than `most` constraints.
std::string toText(const std::vector<SourceConstraint>& constraints, std::size_t most) {
    constexpr std::size_t longestShown = 160;
    std::string lines;
    for (const auto& [text, position] : std::span(constraints).first(std::min(most, constraints.size()))) {
        const std::string shown =
            text.size() <= longestShown ? text : text.substr(0, text.rfind(' ', longestShown)) + " ...";
        lines += fmt::format("    {}  ({}:{})\n", withoutControls(shown), position.file, position.line);
    }
    return lines + (constraints.size() > most
                        ? fmt::format("    ... and {} more, which --json lists\n", constraints.size() - most)
                        : "");
}

std::string toText(const ImpliedConstraints& implied) {
    constexpr std::size_t mostShown = 12;
    return implied.found.empty()
               ? ""
               : fmt::format("\nThe other constraints imply {}:\n{}", implied.found.size() == 1 ? "this one" : "these",
                             toText(implied.found, mostShown));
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
            {"designs", freedom.designs.empty() ? Json() : Json(freedom.designs)},
            {"systems", model.systems()},
            {"decisions", std::move(list)},
            {"threads", model.threads()},
            {"protocols", model.protocols()},
            {"properties", model.properties()},
            {"lints", toJson(lints)},
            {"lints_complete", lints.stoppedBecause.empty()}};
}

std::string describeFreedom(const Decision& decision, const Freedom& freedom) {
    std::vector<std::string> values;
    for (const int value : freedom.possibleValues.at(decision.name)) {
        values.push_back(describeValue(decision, value));
    }
    return fmt::format("{} {}", values.size() == 1 ? "is forced to" : "can be", listed(values, 12, "or"));
}

std::string toText(const Model& model, const std::vector<Decision>& decisions, const Freedom& freedom) {
    std::string text = heading(model, freedom.designs);
    if (model.systems().size() > 1) {
        text += fmt::format("--system can name {}.\n", listed(model.systems(), 40));
    }
    text += decisions.empty() ? "\nThere are no decisions.\n" : "\n";
    std::size_t width = 0;
    std::map<int, std::size_t> forced;
    for (const Decision& decision : decisions) {
        width = std::max(width, decision.name.size());
        if (const std::vector<int>& values = freedom.possibleValues.at(decision.name);
            values.size() == 1 && decision.lowest == 0 && decision.highest == 1) {
            ++forced[values[0]];
        }
    }
    for (const Decision& decision : decisions) {
        text += fmt::format("{:{}}  {}  ({}:{})\n", decision.name, width, describeFreedom(decision, freedom),
                            decision.position.file, decision.position.line);
    }
    if (!forced.empty()) {
        text +=
            fmt::format("\nOf {}, {} forced to 1 (core) and {} to 0 (dead).\n", counted(decisions.size(), "decision"),
                        forced[1] == 1 ? "1 is" : fmt::format("{} are", forced[1]), forced[0]);
    }
    return text;
}

/// For each decision that `--why` names.
using Reasons = std::vector<std::pair<std::string, std::vector<SourceConstraint>>>;

std::string toText(const Reasons& reasons, const std::vector<Decision>& decisions, const Freedom& freedom) {
    std::string text;
    for (const auto& [name, constraints] : reasons) {
        text += fmt::format("{}{} {}{}\n{}", text.empty() ? "" : "\n", name,
                            describeFreedom(*std::ranges::find(decisions, name, &Decision::name), freedom),
                            constraints.empty() ? ": the constraints rule out no value." : ", because of:",
                            toText(constraints, constraints.size()));
    }
    return text;
}

Reasons findReasons(const Model& model, const Invocation& invocation) {
    Reasons reasons;
    for (std::string name : invocation.values("--why")) {
        name = name.size() > 2 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
        reasons.emplace_back(name, whyForced(model, name, invocation.control()));
    }
    return reasons;
}

ExitCode runDecisions(const Invocation& invocation) {
    const Model model = invocation.load();
    const std::vector<Decision> decisions = listDecisions(model);
    const Reasons reasons = findReasons(model, invocation);
    if (!reasons.empty() && !invocation.wantsJson()) {
        printText(toText(reasons, decisions, findFreedom(model, invocation.control(), {})));
        return ExitCode::Success;
    }
    const auto allowance = [&](const std::string& flag, std::chrono::milliseconds usual) {
        const std::optional<unsigned> seconds = invocation.count(flag);
        return seconds ? std::chrono::seconds(*seconds) : usual;
    };
    const Freedom freedom = findFreedom(model, invocation.control(), allowance("--count-seconds", usualCountAllowance));
    const Lints lints = findLints(model, invocation.control(), allowance("--lint-seconds", usualLintAllowance));
    const ImpliedConstraints implied =
        findImplied(model, invocation.control(), allowance("--lint-seconds", usualLintAllowance));
    std::vector<Diagnostic> diagnostics = diagnosticsOf(lints);
    if (!implied.stoppedBecause.empty()) {
        diagnostics.push_back(
            {Severity::Note,
             {},
             fmt::format("the search for implied constraints is incomplete, since {}; --lint-seconds sets its time",
                         implied.stoppedBecause)});
    }
    if (freedom.designs.empty()) {
        diagnostics.push_back(uncountedNote(freedom.uncounted));
    }
    invocation.warn(diagnostics);
    if (!invocation.wantsJson()) {
        printText(toText(model, decisions, freedom) + toText(implied));
        return ExitCode::Success;
    }
    Json json = toJson(model, decisions, freedom, lints);
    json["implied"] = toJson(implied.found);
    json["implied_complete"] = implied.stoppedBecause.empty();
    for (const auto& [name, constraints] : reasons) {
        json["why"][name] = toJson(constraints);
    }
    printJson(json);
    return ExitCode::Success;
}

const Registration decisionsCommand({
    .name = "decisions",
    .summary = "List the decisions, their values and their source, and those that the constraints already force",
    .examples = {"pm-sat decisions copier.arch", "pm-sat decisions copier.arch --assume 'P.copy.GET == 1' --json",
                 "pm-sat decisions shop.uvl --why Payment"},
    .flags = {{"--lint-seconds", Flag::Kind::Count, "SECONDS",
               "how long to look for unreachable branches, idle decisions and implied constraints, each (default: 1)"},
              {"--count-seconds", Flag::Kind::Count, "SECONDS", "how long to count a large design space (default: 20)"},
              {"--why", Flag::Kind::Texts, "DECISION", "name the few constraints that force it; repeatable"}},
    .run = runDecisions,
});

} // namespace
} // namespace pmsat
