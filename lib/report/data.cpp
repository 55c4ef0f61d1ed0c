#include "report/data.hpp"

#include "api/model_data.hpp"
#include "verdict/explanation.hpp"

#include <partialmodel/decisions.hpp>
#include <partialmodel/json.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace partialmodel::page {
namespace {

using Json = nlohmann::json;

std::string placeOf(const Position& position) {
    return position.line == 0 ? "" : fmt::format("{}:{}", position.file, position.line);
}

void append(Json& list, const std::vector<Diagnostic>& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        list.push_back(toString(diagnostic));
    }
}

/// The page numbers only the decisions that it holds.
std::size_t numberOf(logic::VariableId decision, const Selection& selection) {
    return std::ranges::lower_bound(selection.decisions, decision) - selection.decisions.begin();
}

Json describeNodes(const Diagram& diagram, const Selection& selection) {
    std::vector<std::vector<int>> nodes = diagram.nodes();
    for (std::vector<int>& row : nodes) {
        if (!row.empty()) {
            row[0] = static_cast<int>(numberOf(row[0], selection));
        }
    }
    return nodes;
}

Json describeDecisions(const Model& model, const Selection& selection, const Diagram* diagram) {
    const std::vector<Decision> decisions = listDecisions(model);
    Json list = Json::array();
    for (const logic::VariableId id : selection.decisions) {
        const Decision& decision = decisions[id];
        Json meanings = Json::object();
        for (const auto& [value, meaning] : decision.meanings) {
            meanings[std::to_string(value)] = meaning;
        }
        list.push_back({{"name", decision.name},
                        {"spelt", verdict::spell(model.data().model, id)},
                        {"named", model.notation() != Notation::Archface && !decision.meanings.empty()},
                        {"low", decision.lowest},
                        {"high", decision.highest},
                        {"meanings", std::move(meanings)},
                        {"place", placeOf(decision.position)}});
    }
    for (std::size_t at = 0, level = 0; diagram != nullptr && at < decisions.size(); ++at) {
        if (std::ranges::binary_search(selection.decisions, diagram->order()[at])) {
            list[numberOf(diagram->order()[at], selection)]["level"] = level++;
        }
    }
    return list;
}

Json nodeList(const std::vector<std::optional<int>>& nodes) {
    Json list = Json::array();
    for (const std::optional<int>& node : nodes) {
        list.push_back(node ? Json(*node) : Json());
    }
    return list;
}

Json describePrices(const Roots& roots) {
    Json combined = Json::array();
    for (std::size_t at = 0; at < roots.combined.size(); ++at) {
        combined.push_back({roots.combined[at], roots.prices->combined[at].second});
    }
    return {{"declared", roots.hasCost},
            {"scale", roots.prices->scale},
            {"constant", roots.prices->constant},
            {"ofValues", roots.prices->ofValues},
            {"combined", std::move(combined)}};
}

Json describeComparison(const BaselineComparison& comparison) {
    Json json{{"regressions", Json::array()}, {"notes", Json::array()}};
    for (const Regression& regression : comparison.regressions) {
        json["regressions"].push_back({{"property", regression.property},
                                       {"before", regression.before},
                                       {"now", regression.now},
                                       {"lost", regression.lost},
                                       {"design", regression.design ? Json(*regression.design) : Json()}});
    }
    for (const Diagnostic& diagnostic : comparison.diagnostics) {
        json["notes"].push_back(diagnostic.message);
    }
    return json;
}

} // namespace

std::string describe(const Model& model, const Report& report, const Selection& selection, const Diagram* diagram,
                     const Roots& roots, const Gallery& gallery) {
    const model::PartialModel& inner = model.data().model;
    const Results& results = report.results;
    Json json{{"archface", inner.notation == Notation::Archface},
              {"decisions", describeDecisions(model, selection, diagram)},
              {"selection", selection.note},
              {"diagram", nullptr},
              {"failing", nodeList(roots.failing)},
              {"runs", nodeList(roots.runs)},
              {"prices", roots.prices ? describePrices(roots) : Json()},
              {"cheapest",
               roots.cheapest ? Json{{"design", roots.cheapest->design}, {"cost", roots.cheapest->cost}} : Json()},
              {"baseline", report.comparison ? describeComparison(*report.comparison) : Json()},
              {"undrawn", gallery.undrawn}};
    if (diagram != nullptr) {
        json["diagram"] = {
            {"nodes", describeNodes(*diagram, selection)}, {"all", roots.all}, {"counted", roots.counted}};
    }
    for (const char* list : {"files", "clash", "diagnostics", "pictures"}) {
        json[list] = Json::array();
    }
    for (model::FileId file = 0; file < model.data().fileCount; ++file) {
        json["files"].push_back(inner.sources.name(file));
    }
    json["assumptions"] = model.data().options.assumptions;
    append(json["clash"], results.clash);
    append(json["diagnostics"], inner.diagnostics);
    for (std::size_t index = 0; index < results.results.size(); ++index) {

        append(json["diagnostics"], results.results[index].diagnostics);
    }
    for (const Gallery::Picture& picture : gallery.pictures) {
        const model::Process& process = inner.network.processes[picture.process];
        json["pictures"].push_back({{"name", process.name}, {"place", placeOf(inner.sources.position(process.where))}});
    }

    std::string text;
    for (const char next :
         fmt::format(R"({{"page":{},"check":{}}})", json.dump(-1, ' ', false, Json::error_handler_t::replace),
                     toJson(model, results, {.explained = true, .forDrawing = true}))) {
        text += next == '<' ? std::string_view("\\u003c") : std::string_view(&next, 1);
    }
    return text;
}

} // namespace partialmodel::page
