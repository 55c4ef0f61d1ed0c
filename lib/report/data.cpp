#include "report/data.hpp"

#include "api/model_data.hpp"

#include <partialmodel/decisions.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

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

/// Writes results, in which a decision goes by its number.
class ResultDescriber {
public:
    explicit ResultDescriber(const model::PartialModel& model) : isArchface_(model.notation == Notation::Archface) {
        for (const model::Decision& decision : model.decisions) {
            numbers_.emplace(decision.name, numbers_.size());
        }
    }

    Json describe(const Result& result, std::optional<int> failing) const {
        return {{"property", result.property},
                {"verdict", toString(result.verdict)},
                {"proved", result.proved},
                {"assumesFairness", result.assumesFairness},
                {"reason", result.reason},
                {"failing", failing ? Json(*failing) : Json()},
                {"witness", result.witness ? describe(*result.witness) : Json()},
                {"explanation", result.explanation ? describe(*result.explanation) : Json()},
                {"run", result.counterexample ? describe(*result.counterexample) : Json()}};
    }

private:
    Json describe(const Design& design) const {
        std::vector<int> values(numbers_.size());
        for (const auto& [name, value] : design) {
            values[numbers_.at(name)] = value;
        }
        return values;
    }

    Json describe(const Explanation& why) const {
        Json json{{"dependsOn", Json::array()},
                  {"failsWhen", Json::array()},
                  {"failsWhenComplete", why.failsWhenComplete},
                  {"combinations", Json::array()},
                  {"fix", why.fix ? fmt::format("require ({}){}", *why.fix, isArchface_ ? ";" : "") : ""}};
        for (const std::string& name : why.dependsOn) {
            json["dependsOn"].push_back(numbers_.at(name));
        }
        for (const DesignPattern& pattern : why.failsWhen) {
            std::map<std::size_t, std::vector<int>> tests;
            for (const auto& [name, values] : pattern) {
                tests.emplace(numbers_.at(name), values);
            }
            json["failsWhen"].emplace_back(tests);
        }
        for (const Explanation::Combination& combination : why.combinations) {
            Json values;
            for (const std::string& name : why.dependsOn) {
                values.push_back(combination.values.at(name));
            }
            json["combinations"].push_back({{"values", std::move(values)}, {"holds", combination.holds}});
        }
        return json;
    }

    Json describe(const Counterexample& run) const {
        Json steps = Json::array();
        for (const std::vector<std::string>& processes : run.participants) {
            const std::size_t at = steps.size();
            steps.push_back({{"action", at < run.trace.size() ? run.trace[at] : run.loop->at(at - run.trace.size())},
                             {"processes", processes}});
        }
        Json stuck = Json::array();
        for (const StuckProcess& process : run.stuck) {
            if (!process.isProtocol) {
                stuck.push_back(describe(process));
            }
        }
        return {{"design", describe(run.design)},
                {"steps", std::move(steps)},
                {"length", run.trace.size() + (run.loop ? run.loop->size() : 0)},
                {"loopStart", run.loop ? Json(run.trace.size()) : Json()},
                {"problem", run.problem},
                {"place", placeOf(run.position)},
                {"stuck", std::move(stuck)}};
    }

    Json describe(const StuckProcess& process) const {
        Json waits = Json::array();
        for (const StuckProcess::Wait& wait : process.waitsFor) {
            waits.push_back(wait.action);
        }
        return {{"name", process.name},         {"state", isArchface_ ? "" : process.state},
                {"holds", process.holds},       {"waitsFor", std::move(waits)},
                {"finished", process.finished}, {"place", placeOf(process.position)}};
    }

    bool isArchface_;
    std::unordered_map<std::string_view, std::size_t> numbers_;
};

Json describeDecisions(const Model& model, const Diagram* diagram) {
    Json list = Json::array();
    for (const Decision& decision : listDecisions(model)) {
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
    for (std::size_t level = 0; diagram != nullptr && level < list.size(); ++level) {
        list[diagram->order()[level]]["level"] = level;
    }
    return list;
}

} // namespace

std::string describe(const Model& model, const Results& results, const Diagram* diagram, const Roots& roots,
                     const Gallery& gallery) {
    const model::PartialModel& inner = model.data().model;
    Json json{{"system", inner.system},
              {"designs", results.designs},
              {"decisions", describeDecisions(model, diagram)},
              {"diagram", nullptr},
              {"undrawn", gallery.undrawn}};
    if (diagram != nullptr) {
        json["diagram"] = {{"nodes", diagram->nodes()}, {"all", roots.all}, {"counted", roots.counted}};
    }
    for (const char* list : {"files", "clash", "diagnostics", "results", "pictures"}) {
        json[list] = Json::array();
    }
    for (model::FileId file = 0; file < model.data().fileCount; ++file) {
        json["files"].push_back(inner.sources.name(file));
    }
    json["assumptions"] = model.data().options.assumptions;
    append(json["clash"], results.clash);
    append(json["diagnostics"], inner.diagnostics);
    const ResultDescriber describer(inner);
    for (std::size_t index = 0; index < results.results.size(); ++index) {
        json["results"].push_back(describer.describe(results.results[index], roots.failing[index]));
        append(json["diagnostics"], results.results[index].diagnostics);
    }
    for (const Gallery::Picture& picture : gallery.pictures) {
        const model::Process& process = inner.network.processes[picture.process];
        json["pictures"].push_back({{"name", process.name}, {"place", placeOf(inner.sources.position(process.where))}});
    }

    std::string text;
    for (const char next : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
        text += next == '<' ? std::string_view("\\u003c") : std::string_view(&next, 1);
    }
    return text;
}

} // namespace partialmodel::page
