#include "session/stored_sets.hpp"

#include <partialmodel/json.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace partialmodel {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json orNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

Json orNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

/// A trace can have millions of steps, and the joint answer repeats it. As JSON values they would take longer than
/// the search did, so a long one stays out of the document, and goes straight into its text.
class LongTraces {
public:
    static constexpr std::size_t shortest = 10'000;

    /// No other field of this name holds a fraction, and users' text has its quotation marks escaped.
    Json standInFor(const std::vector<std::string>& trace) {
        traces_.push_back(&trace);
        return static_cast<double>(traces_.size()) - 0.5;
    }

    std::string fillIn(std::string text) const {
        std::unordered_map<std::string_view, std::string> quoted;
        for (std::size_t index = 0; index < traces_.size(); ++index) {
            std::string field = "\"trace\": [";
            for (const std::string& action : *traces_[index]) {
                std::string& known = quoted[action];
                if (known.empty()) {
                    known = Json(action).dump(-1, ' ', false, Json::error_handler_t::replace) + ',';
                }
                field += known;
            }
            field.back() = ']';
            const std::string standIn = "\"trace\": " + std::to_string(index) + ".5";
            text.replace(text.find(standIn), standIn.size(), field);
        }
        return text;
    }

private:
    std::vector<const std::vector<std::string>*> traces_;
};

Json jsonOf(const Design& design) {
    return Json::object_t(design.begin(), design.end());
}

Json jsonOf(const StuckProcess& process, const JsonOptions& options) {
    Json waits = Json::array();
    Json refusers = Json::array();
    for (const StuckProcess::Wait& wait : process.waitsFor) {
        waits.push_back(wait.action);
        refusers.push_back(wait.refusedBy);
    }
    Json json{{"process", process.name},       {"state", process.state},           {"finished", process.finished},
              {"holds", process.holds},        {"waits_for", std::move(waits)},    {"file", process.position.file},
              {"line", process.position.line}, {"refused_by", std::move(refusers)}};
    if (options.forDrawing) {
        json["protocol"] = process.isProtocol;
    }
    return json;
}

Json jsonOf(const ExecutedStatement& statement) {
    Json json{{"process", statement.process},
              {"file", statement.position.file},
              {"line", statement.position.line},
              {"statement", statement.text},
              {"changes", Json::object_t(statement.changes.begin(), statement.changes.end())}};
    if (!statement.channel.empty()) {
        json["channel"] = statement.channel;
        json["message"] = statement.message;
    }
    if (statement.sent) {
        json["sent"] = {{"step", statement.sent->step}, {"process", statement.sent->process}};
    }
    return json;
}

Json jsonOf(const Counterexample& run, const JsonOptions& options, LongTraces& longTraces) {
    Json stuck = Json::array();
    for (const StuckProcess& process : run.stuck) {
        stuck.push_back(jsonOf(process, options));
    }
    Json json{
        {"design", jsonOf(run.design)}, {"problem", run.problem}, {"stuck", std::move(stuck)}, {"hidden", run.hidden}};
    json["ending"] = orNull(std::array{"", "deadlock", "error"}.at(static_cast<std::size_t>(run.ending)));
    if (options.forDrawing) {
        json["file"] = run.position.file;
        json["line"] = run.position.line;
        json["participants"] = run.participants;
        json["trace_length"] = run.trace.size();
        json["loop_length"] = run.loop ? run.loop->size() : 0;
    }
    std::size_t left = options.forDrawing ? run.participants.size() : std::string::npos;
    for (std::size_t step = 0; step < std::min(left, run.statements.size()); ++step) {
        Json& statements = json["steps"].emplace_back(Json::array());
        for (const ExecutedStatement& statement : run.statements[step]) {
            statements.push_back(jsonOf(statement));
        }
    }
    const auto shown = [&](const std::vector<std::string>& actions) {
        const std::size_t count = std::min(left, actions.size());
        left -= count;
        return Json::array_t(actions.data(), actions.data() + count);
    };
    // An object copies its members when it grows.
    json["trace"] = nullptr;
    json["loop"] = nullptr;
    json["trace"] = options.forDrawing || run.trace.size() < LongTraces::shortest ? Json(shown(run.trace))
                                                                                  : longTraces.standInFor(run.trace);
    if (run.loop) {
        json["loop"] = shown(*run.loop);
    }
    return json;
}

void addExplanation(Json& json, const std::optional<Explanation>& why, const JsonOptions& options) {
    json["holds_in"] = why ? orNull(why->holdsIn) : Json();
    json["depends_on"] = why ? Json(why->dependsOn) : Json();
    json["fails_when"] = why ? Json(why->failsWhen) : Json();
    json["fails_when_complete"] = why ? Json(why->failsWhenComplete) : Json();
    json["fix"] = why ? orNull(why->fix) : Json();
    if (why && options.forDrawing) {
        Json& list = json["combinations"] = Json::array();
        for (const Explanation::Combination& combination : why->combinations) {
            list.push_back({{"values", jsonOf(combination.values)}, {"holds", combination.holds}});
        }
    }
}

Json jsonOf(const Result& result, const JsonOptions& options, LongTraces& longTraces,
            const Json& more = Json::object()) {
    const Statistics& statistics = result.statistics;
    Json json{{"property", result.property},
              {"verdict", toString(result.verdict)},
              {"proved", result.proved},
              {"engine", orNull(result.engine)},
              {"reason", orNull(result.reason)},
              {"assumes_fairness", result.assumesFairness},
              {"table", {{"holds", toString(result.holds)}, {"fails", toString(result.fails)}}},
              {"witness", result.witness ? Json{{"design", jsonOf(*result.witness)}} : Json()}};
    json.update(more);
    if (result.isPossibility) {
        json["possibility"] = true;
        json["witness"] = result.example && result.witness ? jsonOf(*result.example, options, longTraces) : Json();
    }
    if (options.explained) {
        addExplanation(json, result.explanation, options);
    }
    json["stats"] = {{"variables", statistics.variables},
                     {"clauses", statistics.clauses},
                     {"depth", statistics.depth},
                     {"states", statistics.states},
                     {"rounds", statistics.rounds},
                     {"seconds", statistics.seconds},
                     {"reduction_seconds", statistics.reductionSeconds}};
    if (options.listsRuns || !result.otherCounterexamples.empty()) {
        Json& runs = json["counterexamples"] = Json::array();
        if (result.counterexample) {
            runs.push_back(jsonOf(*result.counterexample, options, longTraces));
        }
        for (const Counterexample& run : result.otherCounterexamples) {
            runs.push_back(jsonOf(run, options, longTraces));
        }
    }
    json["counterexample"] = result.counterexample ? jsonOf(*result.counterexample, options, longTraces) : Json();
    return json;
}

Json jsonOf(const StoredSets& sets) {
    Json json{{"decisions", Json::array()}, {"nodes", sets.nodes}, {"holding", Json::array()}};
    for (const StoredSets::Variable& decision : sets.decisions) {
        json["decisions"].push_back(Json::array({decision.name, decision.values.low, decision.values.high}));
    }
    for (const std::optional<int>& root : sets.holding) {
        json["holding"].push_back(orNull(root));
    }
    return json;
}

Json listOrNull(const std::vector<std::string>& names) {
    return names.empty() ? Json() : Json(names);
}

} // namespace

std::string toJson(const Model& model, const Choices& choices) {
    Json json{{"schema", 1},
              {"system", model.system()},
              {"properties", choices.properties},
              {"optimal", choices.optimal},
              {"proved", choices.proved},
              {"reason", orNull(choices.reason)},
              {"conflict", listOrNull(choices.conflict)},
              {"choices", Json::array()}};
    for (const Choice& choice : choices.choices) {
        const bool isWhole = choice.cost == std::round(choice.cost);
        json["choices"].push_back({{"design", jsonOf(choice.design)},
                                   {"cost", isWhole ? Json(std::llround(choice.cost)) : Json(choice.cost)}});
        if (!choice.changed.empty()) {
            json["choices"].back()["changed"] = choice.changed;
        }
    }
    return json.dump(1, ' ', false, Json::error_handler_t::replace);
}

std::string toJson(const Model& model, const Results& results, const JsonOptions& options) {
    Json json{{"schema", 1},
              {"system", model.system()},
              {"designs", orNull(results.designs)},
              {"threads", model.threads()},
              {"protocols", model.protocols()}};
    if (!results.uncounted.empty()) {
        json["uncounted"] = results.uncounted;
    }
    if (!results.clash.empty()) {
        Json& clash = json["clash"];
        for (const Diagnostic& constraint : results.clash) {
            clash.push_back({{"file", constraint.position.file},
                             {"line", constraint.position.line},
                             {"column", constraint.position.column},
                             {"message", constraint.message}});
        }
    }
    // An object copies its members when it grows, so the large ones get their places first.
    json["results"] = Json::array();
    json["overall"] = nullptr;
    if (results.sets && options.explained && !options.forDrawing) {
        json["sets"] = jsonOf(*results.sets);
    }
    LongTraces longTraces;
    if (const std::optional<Overall>& overall = results.overall) {
        Json joint{{"conflict", listOrNull(overall->conflict)}, {"violated", orNull(overall->violated)}};
        if (options.explained) {
            joint["can_wait"] = orNull(overall->canWait);
        }
        json["overall"] = jsonOf(overall->result, options, longTraces, joint);
    }
    Json& list = json["results"];
    for (const Result& result : results.results) {
        list.push_back(jsonOf(result, options, longTraces));
    }
    return longTraces.fillIn(json.dump(1, ' ', false, Json::error_handler_t::replace));
}

} // namespace partialmodel
