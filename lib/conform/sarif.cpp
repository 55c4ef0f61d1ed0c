#include "conform/sarif_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel {
namespace {

using java::SarifLog;

/// In the order of `CodeProblem::Kind`.
std::vector<SarifLog::Rule> conformanceRules() {
    return {{"missing", "error", "A class or a method that the model declares is missing.",
             "Each component needs a class of its name, which has the component's certain methods with matching types.",
             "Add the class or the method, mend the model, or name the class with --bind."},
            {"departure", "error", "A path through the code departs from the design.",
             "A path makes a call that the design does not have at that point, or ends within a round.",
             "Follow the code flow to the call that departs, and change either the code or the model."},
            {"unresolved", "error", "A call that could matter to the model cannot be resolved.",
             "Its receiver is ambiguous, or it runs code that is not read, so conformance cannot be shown.",
             "Say which instance a variable holds with --bind, or give the missing library with --classpath."},
            {"unreadable", "error", "A file is left out of the check.",
             "The file does not parse, or declares a class that another file has too.",
             "Mend the file, or leave it out of --code."},
            {"not-modelled", "warning", "A thread can block on something that the model lacks.",
             "The model does not have this monitor, lock, queue or join, so its deadlock freedom does not carry over.",
             "Add the lock to the model, or run check --code without a model."}};
}

enum ThreadRule : std::uint8_t { Certain, Possible, NotFollowed };

std::vector<SarifLog::Rule> threadRules() {
    return {
        {"deadlock", "error", "Threads can wait for ever.",
         "Under some schedule, these threads wait for a lock, a signal or an end that can never come.",
         "The stacks show what each thread holds and waits for. Take locks in one order, and hold none while waiting."},
        {"possible-deadlock", "warning", "Threads may be able to wait for ever.",
         "The run that leads to this deadlock rests on a value that is not known, so it may not be real.",
         "Look in the code flow for the steps that go by an unknown value."},
        {"not-followed", "warning", "Some runs of the program were not followed.",
         "A deadlock could hide behind this line, so deadlock freedom is not proved.",
         "Give missing libraries with --classpath, arguments with --arg, or more work with --effort."}};
}

void addDeadlock(SarifLog& log, const JavaDeadlock& deadlock) {
    using Json = SarifLog::Json;
    std::vector<std::string> sentences;
    Json stacks = Json::array();
    Json related = Json::array();
    for (const JavaDeadlock::Thread& thread : deadlock.threads) {
        std::vector<std::string> held;
        for (const CodeRemark& hold : thread.holds) {
            held.push_back(hold.text);
            related.push_back(log.location({hold.position, fmt::format("{} takes {}", thread.name, hold.text)}));
        }
        sentences.push_back(fmt::format("{} {}waits for {}.", thread.name,
                                        held.empty() ? "" : fmt::format("holds {} and ", fmt::join(held, ", ")),
                                        thread.waitsFor));
        related.push_back(log.location({thread.position, sentences.back()}));
        Json frames = Json::array();
        for (const CodeRemark& frame : thread.stack) {
            frames.push_back({{"location", log.location(frame)}});
        }
        stacks.push_back({{"message", related.back().at("message")}, {"frames", frames}});
    }
    for (const auto& [flag, value] : deadlock.settings) {
        sentences.push_back(fmt::format("{} is {}.", flag, value));
    }
    std::map<std::string, Json> flows;
    for (std::size_t order = 0; order < deadlock.trace.size(); ++order) {
        const JavaDeadlock::Step& step = deadlock.trace[order];
        if (step.position.line != 0) {
            flows[step.thread].push_back({{"location", log.location({step.position, step.thread + ' ' + step.text})},
                                          {"executionOrder", order}});
        }
    }
    Json& result = log.add(deadlock.guesses.empty() ? Certain : Possible,
                           {deadlock.threads.at(0).position, fmt::format("Deadlock: {}", fmt::join(sentences, " "))});
    result["stacks"] = stacks;
    for (Json& location : related) {
        if (location.contains("physicalLocation")) {
            location["id"] = result["relatedLocations"].size();
            result["relatedLocations"].push_back(location);
        }
    }
    for (const auto& [thread, steps] : flows) {
        result["codeFlows"][0]["threadFlows"].push_back({{"id", thread}, {"locations", steps}});
    }
}

} // namespace

std::string toSarif(const Conformance& conformance) {
    SarifLog log(conformanceRules(), conformance.modelFile);
    for (const CodeProblem& problem : conformance.problems) {
        SarifLog::Json& result = log.add(static_cast<std::size_t>(problem.kind), {problem.position, problem.message});
        for (const CodeProblem::Call& call : problem.path) {
            result["codeFlows"][0]["threadFlows"][0]["locations"].push_back(
                {{"location", log.location({call.position, call.name})}});
        }
    }
    return log.text({{"status", toString(conformance.status)}});
}

std::string toSarif(const ThreadReport& report) {
    SarifLog log(threadRules(), report.files.at(0));
    for (const JavaDeadlock& deadlock : report.deadlocks) {
        addDeadlock(log, deadlock);
    }
    for (const CodeRemark& gap : report.gaps) {
        log.add(NotFollowed, gap);
    }
    return log.text({{"verdict", toString(report.results.results.at(0).verdict)}});
}

} // namespace partialmodel
