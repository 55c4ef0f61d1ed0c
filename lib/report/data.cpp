#include "report/data.hpp"

#include "api/model_data.hpp"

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

} // namespace

std::string describe(const Model& model, const Results& results, const Selection& selection, const Diagram* diagram,
                     const Roots& roots, const Gallery& gallery) {
    const model::PartialModel& inner = model.data().model;
    Json json{{"archface", inner.notation == Notation::Archface},
              {"decisions", describeDecisions(model, selection, diagram)},
              {"selection", selection.note},
              {"diagram", nullptr},
              {"undrawn", gallery.undrawn}};
    if (diagram != nullptr) {
        json["diagram"] = {
            {"nodes", describeNodes(*diagram, selection)}, {"all", roots.all}, {"counted", roots.counted}};
    }
    for (const char* list : {"files", "clash", "diagnostics", "failing", "pictures"}) {
        json[list] = Json::array();
    }
    for (model::FileId file = 0; file < model.data().fileCount; ++file) {
        json["files"].push_back(inner.sources.name(file));
    }
    json["assumptions"] = model.data().options.assumptions;
    append(json["clash"], results.clash);
    append(json["diagnostics"], inner.diagnostics);
    for (std::size_t index = 0; index < results.results.size(); ++index) {
        json["failing"].push_back(roots.failing[index] ? Json(*roots.failing[index]) : Json());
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
