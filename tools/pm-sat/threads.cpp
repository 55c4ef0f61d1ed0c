#include "threads.hpp"

#include "code.hpp"
#include "terminal.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

Json placed(Json fields, const Position& position) {
    fields["file"] = position.line == 0 ? Json() : Json(position.file);
    fields["line"] = position.line == 0 ? Json() : Json(position.line);
    return fields;
}

Json remarksJson(const std::vector<CodeRemark>& remarks, const char* key) {
    Json list = Json::array();
    for (const CodeRemark& remark : remarks) {
        list.push_back(placed({{key, remark.text}}, remark.position));
    }
    return list;
}

Json stepsJson(const std::vector<JavaDeadlock::Step>& steps) {
    Json list = Json::array();
    for (const JavaDeadlock::Step& step : steps) {
        list.push_back(placed({{"thread", step.thread}, {"step", step.text}}, step.position));
    }
    return list;
}

Json deadlockJson(const JavaDeadlock& deadlock) {
    Json threads = Json::array();
    for (const JavaDeadlock::Thread& thread : deadlock.threads) {
        threads.push_back(placed({{"name", thread.name},
                                  {"waits_for", thread.waitsFor},
                                  {"held_by", thread.heldBy},
                                  {"holds", remarksJson(thread.holds, "lock")},
                                  {"stack", remarksJson(thread.stack, "method")}},
                                 thread.position));
    }
    return {{"program", deadlock.program.empty() ? Json() : Json(deadlock.program)},
            {"settings", deadlock.settings},
            {"certain", deadlock.guesses.empty()},
            {"threads", threads},
            {"trace", stepsJson(deadlock.trace)},
            {"earlier_steps", deadlock.earlierSteps},
            {"guesses", stepsJson(deadlock.guesses)}};
}

void addReport(const ThreadReport& report, Json& json) {
    json["programs"] = report.programs;
    json["deadlocks"] = Json::array();
    for (const JavaDeadlock& deadlock : report.deadlocks) {
        json["deadlocks"].push_back(deadlockJson(deadlock));
    }
    json["not_followed"] = remarksJson(report.gaps, "message");
    json["abstracted"] = Json::array();
    for (const Position& position : report.abstracted) {
        json["abstracted"].push_back(placed({}, position));
    }
    json["assumptions"] = report.assumptions;
}

void refuseModelFlags(const Invocation& invocation) {
    for (const char* flag :
         {"--system", "-D", "--ltl", "--engine", "--bound", "--encoding", "--steps", "--fairness", "--solver",
          "--no-reduce", "--bind", "--certificate", "--counterexamples", "--per-design"}) {
        if (invocation.has(flag)) {
            throw InputError(fmt::format("{} needs a model; `pm-sat extract` writes one", flag));
        }
    }
    for (const std::string& property : invocation.values("--property")) {
        if (property != "deadlock") {
            throw InputError(fmt::format("without a model, the one property is deadlock, and not {}; it covers threads "
                                         "that wait for ever while others go on",
                                         property));
        }
    }
}

} // namespace

std::vector<Flag> threadFlags() {
    using Kind = Flag::Kind;
    return {{"--main", Kind::Text, "CLASS", "with --code and no model: the program to run; by default each main"},
            {"--library", Kind::Switch, "", "with --code and no model: call the public methods, and not main"},
            {"--decide", Kind::Texts, "Class.FIELD", "make this static boolean or enum field a decision; repeatable"},
            {"--arg", Kind::Texts, "TEXT", "an argument of main; repeatable"},
            {"--no-args", Kind::Switch, "", "main gets no arguments"},
            {"--effort", Kind::Count, "N", "let the search of the code do N times the usual work"},
            {"--sarif", Kind::Text, "FILE", "also write the code's deadlocks as SARIF, for code review tools"}};
}

ThreadReport checkCode(const Invocation& invocation, Json& json) {
    if (!invocation.has("--code")) {
        throw InputError("give a model's FILE, or Java code with --code; see pm-sat check --help");
    }
    refuseModelFlags(invocation);
    ThreadOptions options{.main = invocation.text("--main"),
                          .asLibrary = invocation.has("--library"),
                          .flags = invocation.values("--decide"),
                          .assumptions = invocation.values("--assume"),
                          .effort = invocation.count("--effort").value_or(1)};
    if (invocation.has("--arg") || invocation.has("--no-args")) {
        options.arguments = invocation.values("--arg");
    }
    ThreadReport report = checkThreads(javaCode(invocation), options, invocation.control());
    invocation.warn(report.diagnostics);
    printDiagnostics(report.results.clash);
    if (invocation.has("--sarif")) {
        writeFile(invocation.text("--sarif"), toSarif(report));
    }
    if (invocation.wantsJson()) {
        addReport(report, json);
    } else {
        printText(toText(report));
    }
    return report;
}

} // namespace pmsat
