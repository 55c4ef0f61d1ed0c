#include "checking.hpp"

#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

template <class Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json orNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json toJson(const Counterexample& counterexample) {
    Json stuck = Json::array();
    for (const StuckProcess& process : counterexample.stuck) {
        Json waits = Json::array();
        for (const StuckProcess::Wait& wait : process.waitsFor) {
            waits.push_back(wait.action);
        }
        stuck.push_back({{"process", process.name},
                         {"state", process.state},
                         {"finished", process.finished},
                         {"holds", process.holds},
                         {"waits_for", std::move(waits)},
                         {"file", process.position.file},
                         {"line", process.position.line}});
    }
    Json json{{"design", pmsat::toJson(counterexample.design)},
              {"problem", counterexample.problem},
              {"stuck", std::move(stuck)},
              {"trace", nullptr},
              {"loop", orNull(counterexample.loop)}};
    json["trace"] = counterexample.trace;
    return json;
}

Json toJson(const Result& result, bool explained) {
    const Statistics& statistics = result.statistics;
    Json json{{"property", result.property},
              {"verdict", toString(result.verdict)},
              {"proved", result.proved},
              {"engine", orNull(result.engine)},
              {"reason", orNull(result.reason)},
              {"assumes_fairness", result.assumesFairness},
              {"table", {{"holds", toString(result.holds)}, {"fails", toString(result.fails)}}},
              {"witness", result.witness ? Json{{"design", pmsat::toJson(*result.witness)}} : Json()}};
    if (explained) {
        const std::optional<Explanation>& why = result.explanation;
        json["holds_in"] = why ? Json(why->holdsIn) : Json();
        json["depends_on"] = why ? Json(why->dependsOn) : Json();
        json["fails_when"] = why ? Json(why->failsWhen) : Json();
        json["fails_when_complete"] = why ? Json(why->failsWhenComplete) : Json();
        json["fix"] = why ? orNull(why->fix) : Json();
    }
    json["stats"] = {{"variables", statistics.variables},
                     {"clauses", statistics.clauses},
                     {"depth", statistics.depth},
                     {"states", statistics.states},
                     {"rounds", statistics.rounds},
                     {"seconds", statistics.seconds},
                     {"reduction_seconds", statistics.reductionSeconds}};
    json["counterexample"] = result.counterexample ? toJson(*result.counterexample) : Json();
    return json;
}

} // namespace

Json toJson(const Design& design) {
    return Json::object_t(design.begin(), design.end());
}

Json toJson(const Model& model, const Results& results, bool explained) {
    Json json{{"system", model.system()},
              {"designs", orNull(results.designs)},
              {"threads", model.threads()},
              {"protocols", model.protocols()}};
    if (!results.clash.empty()) {
        Json& clash = json["clash"];
        for (const Diagnostic& constraint : results.clash) {
            clash.push_back({{"file", constraint.position.file},
                             {"line", constraint.position.line},
                             {"column", constraint.position.column},
                             {"message", constraint.message}});
        }
    }
    Json& list = json["results"] = Json::array();
    for (const Result& result : results.results) {
        list.push_back(toJson(result, explained));
    }
    return json;
}

} // namespace pmsat
