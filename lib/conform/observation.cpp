#include "conform/observation.hpp"

#include "conform/reply.hpp"

#include <nlohmann/json.hpp>

namespace partialmodel::java {
namespace {

Observation::Thread observedThread(const nlohmann::json& given, const Sources& sources) {
    Observation::Thread thread{given.at("name"), sources.position(given.at("at"))};
    for (const nlohmann::json& state : given.at("states")) {
        thread.states.push_back({.mayEnd = state.at("mayEnd")});
        for (const nlohmann::json& step : state.at("steps")) {
            thread.states.back().steps.push_back({step.at("receiver"), step.at("method"), step.at("value"),
                                                  step.at("to"), sources.position(step.at("at"))});
        }
    }
    return thread;
}

} // namespace

Observation observe(const JavaCode& code, const std::string& main, const Control& control,
                    const std::filesystem::path& helper) {
    if (!code.bindings.empty()) {
        throw InputError(
            "a model that names its program takes no bindings: its instances are named after the variables");
    }
    const Budget budget(control);
    const Sources sources(code, budget);
    Observation observed;
    const nlohmann::json answer = interpret(sources, "behaviours", {.main = main}, control, helper, observed.warnings);
    answer.at("model").get_to(observed.model);
    for (const nlohmann::json& thread : answer.at("threads")) {
        observed.threads.push_back(observedThread(thread, sources));
    }
    for (const nlohmann::json& gap : answer.at("unrecorded")) {
        observed.gaps.push_back(remarkOf(gap, sources));
    }
    const nlohmann::json& findings = answer.at("cases").at(0);
    findings.at("assumptions").get_to(observed.assumptions);
    const std::string verdict = findings.at("verdict");
    observed.verdict = verdict == "free" ? Verdict::True : verdict == "deadlock" ? Verdict::False : Verdict::Unknown;
    if (findings.contains("deadlock")) {
        observed.reason = {sources.position(findings.at("deadlock").at("threads").at(0).at("at")),
                           verdict == "deadlock" ? "the program can deadlock" : "the program may be able to deadlock"};
    } else if (verdict != "free") {
        observed.reason = remarkOf(findings.at("gaps").at(0), sources);
    }
    return observed;
}

} // namespace partialmodel::java
