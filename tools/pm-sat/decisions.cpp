#include "command.hpp"
#include "result_text.hpp"

#include <fmt/core.h>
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

Json toJson(const Model& model, const std::vector<Decision>& decisions, const Freedom& freedom) {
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
    return {{"system", model.system()},        {"designs", freedom.designs}, {"systems", model.systems()},
            {"decisions", std::move(list)},    {"threads", model.threads()}, {"protocols", model.protocols()},
            {"properties", model.properties()}};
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

ExitCode run(const Invocation& invocation) {
    const Model model = invocation.load();
    const Freedom freedom = findFreedom(model, invocation.control());
    if (invocation.wantsJson()) {
        printJson(toJson(model, listDecisions(model), freedom));
    } else {
        printText(toText(model, listDecisions(model), freedom));
    }
    return ExitCode::Success;
}

const Registration registration({
    .name = "decisions",
    .summary = "List the decisions, their values and their source, and those that the constraints already force",
    .examples = {"pm-sat decisions copier.arch", "pm-sat decisions copier.arch --assume 'P.copy.GET == 1' --json"},
    .run = run,
});

} // namespace
} // namespace pmsat
