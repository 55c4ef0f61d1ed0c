#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/export.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>
#include <sstream>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// For each transition, as "FROM ACTION TO", whether it is solid.
using Arrows = std::map<std::string, bool>;

std::string runOn(const std::string& graph, std::vector<std::string> command) {
    const ScratchDir scratch;
    command.push_back(scratch.write("model.dot", graph));
    const Output output = runProgram(command);
    EXPECT_EQ(output.exitCode, 0);
    EXPECT_EQ(output.err, "");
    return output.out;
}

Arrows readByGraphviz(const std::string& graph) {
    std::istringstream lines(runOn(
        graph, {"gvpr", "-q", R"(E { printf("%s %s %d %s\n", tail.name, head.name, style != "dashed", label) })"}));
    Arrows arrows;
    std::string from;
    std::string to;
    bool solid = false;
    for (std::string label; lines >> from >> to >> solid && std::getline(lines, label);) {
        label = label.substr(1, label.find("\\nwhen") - 1) + "\\n";
        for (std::size_t at = 0, end = 0; (end = label.find("\\n", at)) != std::string::npos; at = end + 2) {
            arrows[fmt::format("{} {} {}", from, label.substr(at, end - at), to)] |= solid;
        }
    }
    return arrows;
}

/// Follows each process alone in each design.
Arrows expectedArrows(const model::PartialModel& model, const std::vector<logic::Valuation>& designs) {
    std::map<std::pair<std::string, model::ActionId>, std::size_t> counts;
    for (const logic::Valuation& design : designs) {
        const logic::Evaluation holds(model.network.formulas, design);
        for (std::size_t id = 0; id < model.network.processes.size(); ++id) {
            const model::Process& process = model.network.processes[id];
            std::vector reached{std::ranges::find_if(process.starts, holds, &model::Start::guard)->state};
            ++counts[{fmt::format("p{0}_start  p{0}_{1}", id, reached[0]), 0}];
            for (std::size_t at = 0; at < reached.size(); ++at) {
                for (const model::Transition& t : process.leaving(reached[at])) {
                    if (!holds(t.guard)) {
                        continue;
                    }
                    const bool fails = t.to == model::errorState;
                    ++counts[{fmt::format("p{0}_{1} {2} p{0}_{3}", id, t.from, model.network.actions[t.action].label(),
                                          fails ? "error" : std::to_string(t.to)),
                              t.action}];
                    if (!fails && std::ranges::count(reached, t.to) == 0) {
                        reached.push_back(t.to);
                    }
                }
            }
        }
    }
    Arrows arrows;
    for (const auto& [arrow, count] : counts) {
        arrows[arrow.first] |= count == designs.size();
    }
    return arrows;
}

TEST(DotExport, SolidInEveryDesignDashedInSomeAndNothingElse) {
    forEachModel(60, [](const model::PartialModel& model, std::uint64_t /*seed*/) {
        if (const auto designs = listDesigns(model); !designs.empty()) {
            const std::string graph = exportModel(publish(model), {.format = Format::Dot}).text;
            EXPECT_EQ(readByGraphviz(graph), expectedArrows(model, designs)) << describe(model) << graph;
        }
    });
}

TEST(DotExport, AGuardStandsOnlyWhereItDecides) {
    const Model model = Model::parse({{"model.fsp", "decision N : 1..4 decision OFF require (!OFF) "
                                                    "P = (a -> P | when (N > 2) b -> c -> P | when (OFF) d -> P)."}});
    const std::string graph = exportModel(model, {.format = Format::Dot}).text;
    EXPECT_THAT(graph, HasSubstr(R"([label="a"])"));
    EXPECT_THAT(graph, HasSubstr(R"([label="b\nwhen N >= 3", style=dashed])"));
    EXPECT_THAT(graph, HasSubstr(R"([label="c", style=dashed])"));
    EXPECT_THAT(graph, Not(HasSubstr("OFF")));
}

TEST(DotExport, MarkupInANameStaysText) {
    model::PartialModel model{.system = "graph", .network = {.actions = {{R"(<b>"\N&lt;\)"}}}};
    model.network.processes.push_back({.name = "node", .alphabet = {0}, .states = {{"edge"}}, .transitions = {{}}});
    const std::string picture = runOn(exportModel(publish(model), {.format = Format::Dot}).text, {"dot", "-Tsvg"});
    EXPECT_THAT(picture, HasSubstr(R"(>&lt;b&gt;&quot;\N&amp;lt;\</text>)"));
    EXPECT_THAT(picture, HasSubstr(">edge</text>"));
}

} // namespace
} // namespace partialmodel::testing
