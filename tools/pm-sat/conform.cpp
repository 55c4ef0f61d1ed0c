#include "code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

constexpr std::size_t maxShownPatterns = 10;

Json toJson(const Model& model, const Conformance& result) {
    Json problems = Json::array();
    for (const CodeProblem& problem : result.problems) {
        Json path = Json::array();
        for (const CodeProblem::Call& call : problem.path) {
            path.push_back({{"call", call.name}, {"file", call.position.file}, {"line", call.position.line}});
        }
        problems.push_back({{"file", problem.position.file},
                            {"line", problem.position.line},
                            {"column", problem.position.column},
                            {"message", problem.message},
                            {"kind", toString(problem.kind)},
                            {"thread", problem.thread.empty() ? Json() : Json(problem.thread)},
                            {"path", std::move(path)},
                            {"expected", problem.expected}});
    }
    return {{"system", model.system()},
            {"status", toString(result.status)},
            {"designs", result.designs},
            {"implemented_designs", result.implementedDesigns},
            {"implements", result.implements},
            {"implements_complete", result.implementsComplete},
            {"compared_with", result.comparedWith.empty() ? Json() : Json(result.comparedWith)},
            {"problems", std::move(problems)},
            {"assumptions", result.assumptions}};
}

std::string spell(const DesignPattern& pattern) {
    std::vector<std::string> parts;
    for (const auto& [decision, values] : pattern) {
        parts.push_back(fmt::format("{} = {}", decision, fmt::join(values, " or ")));
    }
    return parts.empty() ? "every design" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string designsText(const Conformance& result) {
    std::string text =
        fmt::format("{} {} of {} design{}:\n",
                    result.status == ConformanceStatus::Conforms ? "The code implements" : "Some of its paths follow",
                    result.implementedDesigns, result.designs, result.designs == "1" ? "" : "s");
    for (std::size_t index = 0; index < result.implements.size() && index <= maxShownPatterns; ++index) {
        text += fmt::format("  {}\n", index == maxShownPatterns ? "and more, which --json lists"
                                                                : spell(result.implements[index]));
    }
    return text;
}

std::string toText(const Model& model, const Conformance& result) {
    std::string text = fmt::format("{}: {}\n", model.system(), toString(result.status));
    if (result.status != ConformanceStatus::Violates) {
        text += designsText(result);
    }
    if (!result.comparedWith.empty()) {
        DesignPattern nearest;
        for (const auto& [decision, value] : result.comparedWith) {
            nearest[decision] = {value};
        }
        text += fmt::format("The nearest design has {}.\n", spell(nearest));
    }
    for (const CodeProblem& problem : result.problems) {
        if (problem.kind != CodeProblem::Kind::NotModelled) {
            text += fmt::format("\n{}:{}: {}\n", problem.position.file, problem.position.line, problem.message);
        }
        for (const CodeProblem::Call& call : problem.path) {
            text += fmt::format("    {:<24} {}:{}\n", call.name,
                                std::filesystem::path(call.position.file).filename().string(), call.position.line);
        }
    }
    if (result.status != ConformanceStatus::Violates) {
        text += fmt::format("\nAssumptions{}:\n  - {}\n",
                            result.status == ConformanceStatus::Partly ? ", once it conforms" : "",
                            fmt::join(result.assumptions, "\n  - "));
    }
    return text;
}

ExitCode runConform(const Invocation& invocation) {
    const Model model = invocation.load();
    const Conformance result = conformTo(invocation, model);
    if (invocation.has("--sarif")) {
        writeFile(invocation.text("--sarif"), toSarif(result));
    }
    if (invocation.wantsJson()) {
        printJson(toJson(model, result));
    } else {
        printText(toText(model, result));
    }
    return exitCodeOf(result.status);
}

const Registration conformCommand({
    .name = "conform",
    .summary = "Find the designs that Java code implements, or where it departs from them",
    .examples = {"pm-sat conform examples/copyshop-java/copyshop.arch --code examples/copyshop-java/src/main/java",
                 "pm-sat conform bank.arch --code src --bind T.from=checking --bind T.to=savings --sarif out.sarif"},
    .flags = requiredCodeFlags({{"--sarif", Flag::Kind::Text, "FILE",
                                 "also write the problems as SARIF, for code review tools"}}),
    .run = runConform,
});

} // namespace
} // namespace pmsat
