#include "gate.hpp"

#include "result_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {

using namespace partialmodel;

std::vector<Flag> gateFlags() {
    return {{"--baseline", Flag::Kind::Text, "FILE.json",
             "exit with 0, or with 1 if a verdict is worse than in this earlier output"},
            {"--per-design", Flag::Kind::Switch, "",
             "with a baseline from `explain --json`: also exit with 1 if a design that held now fails"}};
}

std::optional<Baseline> loadBaseline(const Invocation& invocation) {
    if (!invocation.has("--baseline")) {
        if (invocation.has("--per-design")) {
            throw InputError("--per-design needs --baseline, with what `pm-sat explain --json` printed");
        }
        return std::nullopt;
    }
    Baseline baseline = Baseline::load(invocation.text("--baseline"));
    if (invocation.has("--per-design")) {
        baseline.requireExplained();
    }
    return baseline;
}

ExitCode judgeAgainst(const BaselineComparison& comparison, const Invocation& invocation, Json& json) {
    std::string text = !comparison.regressions.empty() ? "\nWorse than in the baseline:\n"
                       : invocation.has("--per-design") && comparison.complete
                           ? "\nEvery design that held in the baseline still holds.\n"
                           : "\nNo verdict is worse than in the baseline.\n";
    Json& list = json["regressions"] = Json::array();
    for (const Regression& regression : comparison.regressions) {
        text += fmt::format("  {} is {}, and was {}\n", regression.property, regression.now, regression.before);
        list.push_back({{"property", regression.property}, {"before", regression.before}, {"now", regression.now}});
        if (regression.design) {
            std::vector<std::string> settings;
            for (const std::string& name : regression.deciding) {
                settings.push_back(fmt::format("{} = {}", name, regression.design->at(name)));
            }
            text += fmt::format("    It now fails in {} in which it held{}.\n",
                                regression.lost.empty() ? "some designs" : countOfDesigns(regression.lost),
                                settings.empty() ? "" : ", such as " + listed(settings, 40));
            list.back()["design"] = *regression.design;
            list.back()["lost"] = regression.lost.empty() ? Json() : Json(regression.lost);
        }
    }
    invocation.warn(comparison.diagnostics);
    if (!invocation.wantsJson() && invocation.text("--output") != "-") {
        printText(text);
    }
    return !comparison.regressions.empty() ? ExitCode::Refuted
           : comparison.complete           ? ExitCode::Success
                                           : ExitCode::Unknown;
}

} // namespace pmsat
