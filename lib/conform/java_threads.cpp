#include "conform/flag_model.hpp"
#include "conform/reply.hpp"

#include <partialmodel/decisions.hpp>
#include <partialmodel/java_threads.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace partialmodel {
namespace java {
namespace {

/// Turns the helper's findings, one for each program and setting of the flags, into one verdict over all designs.
class ThreadJudge {
public:
    ThreadJudge(const Sources& sources, const ThreadOptions& options)
        : sources_(sources), options_(options), report_{.model = flagModel({}, {}, {}), .files = sources.files()} {}

    ThreadReport run(const Control& control, const std::filesystem::path& helper) && {
        const auto start = std::chrono::steady_clock::now();
        try {
            read(interpret(sources_, "deadlock", options_, control, helper, report_.diagnostics));
            judge();
        } catch (const Interrupted& interrupted) {
            report_.results.results = {{.property = "deadlock", .reason = interrupted.what()}};
        }
        report_.results.results[0].statistics = {
            .states = states_,
            .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
        return std::move(report_);
    }

private:
    using json = nlohmann::json;

    void read(const json& answer) {
        answer.at("programs").get_to(report_.programs);
        for (const json& flag : answer.at("decisions")) {
            flags_.push_back({flag.at("name"), flag.at("values")});
        }
        for (const json& findings : answer.at("cases")) {
            const Design settings = settingsOf(findings.at("settings"));
            // Under assumptions, a case may concern no design.
            if (options_.assumptions.empty() || verdictOver({settings}).fails == Satisfiable::Sat) {
                readCase(findings, settings);
            }
        }
        std::ranges::stable_partition(report_.deadlocks, [](const JavaDeadlock& each) { return each.guesses.empty(); });
    }

    Design settingsOf(const std::vector<int>& values) const {
        Design settings;
        for (std::size_t flag = 0; flag < flags_.size(); ++flag) {
            if (values.at(flag) >= 0) {
                settings[flags_[flag].name] = values[flag] + (flags_[flag].constants.empty() ? 0 : 1);
            }
        }
        return settings;
    }

    void readCase(const json& findings, const Design& settings) {
        const std::string verdict = findings.at("verdict");
        states_ += findings.at("states").get<std::uint64_t>();
        engine_ =
            engine_.empty() || findings.at("engine") == "bytecode" ? findings.at("engine").get<std::string>() : engine_;
        if (verdict != "free") {
            unproved_.push_back(settings);
        }
        if (verdict == "deadlock") {
            failing_.push_back(settings);
        }
        if (findings.contains("deadlock")) {
            report_.deadlocks.push_back(deadlockOf(findings.at("deadlock"), findings.at("program"), settings));
        }
        for (const json& gap : verdict == "unknown" ? findings.at("gaps") : json::array()) {
            if (isNew(gap)) {
                report_.gaps.push_back(remarkOf(gap, sources_));
            }
        }
        for (const json& place : findings.at("widened")) {
            if (isNew(place)) {
                report_.abstracted.push_back(sources_.position(place));
            }
        }
        for (const json& assumption : findings.at("assumptions")) {
            if (isNew(assumption)) {
                report_.assumptions.push_back(assumption);
            }
        }
    }

    bool isNew(const json& item) { return seen_.insert(item.dump()).second; }

    JavaDeadlock deadlockOf(const json& found, const std::string& program, const Design& settings) const {
        JavaDeadlock deadlock{.program = program,
                              .settings = settings,
                              .trace = stepsOf(found.at("trace")),
                              .earlierSteps = found.at("earlier"),
                              .guesses = stepsOf(found.at("guesses"))};
        for (const json& thread : found.at("threads")) {
            deadlock.threads.push_back({thread.at("name"), thread.at("waitsFor"), thread.at("heldBy"),
                                        remarksOf(thread.at("holds")), remarksOf(thread.at("stack")),
                                        sources_.position(thread.at("at"))});
        }
        return deadlock;
    }

    std::vector<CodeRemark> remarksOf(const json& list) const {
        std::vector<CodeRemark> remarks;
        for (const json& remark : list) {
            remarks.push_back(remarkOf(remark, sources_));
        }
        return remarks;
    }

    std::vector<JavaDeadlock::Step> stepsOf(const json& list) const {
        std::vector<JavaDeadlock::Step> steps;
        for (const json& step : list) {
            steps.push_back({remarkOf(step, sources_), step.at("thread")});
        }
        return steps;
    }

    Results resultsOver(const Model& model) const { return explain(model, {.properties = {"deadlock"}, .threads = 1}); }

    Result verdictOver(const std::vector<Design>& failing) const {
        return resultsOver(flagModel(flags_, failing, options_.assumptions)).results.at(0);
    }

    /// The designs that fail lie between those with a certain deadlock and those without a proof.
    void judge() {
        report_.model = flagModel(flags_, failing_, options_.assumptions);
        report_.results = resultsOver(report_.model);
        Result& result = report_.results.results.at(0);
        result.engine = engine_;
        result.diagnostics.clear();
        if (result.counterexample) {
            result.counterexample = counterexampleIn(result.counterexample->design);
        }
        if (unproved_.size() == failing_.size() || result.holds != Satisfiable::Sat) {
            return;
        }
        const Result cautious = verdictOver(unproved_);
        if (cautious.explanation && result.explanation &&
            cautious.explanation->holdsIn == result.explanation->holdsIn) {
            return;
        }
        result.explanation.reset();
        result.reason = reason();
        result.witness = cautious.witness;
        result.holds = cautious.witness ? Satisfiable::Sat : Satisfiable::Unknown;
        result.fails = result.counterexample ? Satisfiable::Sat : Satisfiable::Unknown;
        result.proved = result.witness && result.counterexample;
        result.verdict = result.proved ? Verdict::Maybe : Verdict::Unknown;
    }

    std::string reason() const {
        const auto doubtful =
            std::ranges::find_if(report_.deadlocks, [](const auto& each) { return !each.guesses.empty(); });
        const CodeRemark cause =
            doubtful != report_.deadlocks.end()
                ? CodeRemark{doubtful->guesses[0].position,
                             fmt::format("there is a deadlock that may not be real, in which {} {}",
                                         doubtful->guesses[0].thread, doubtful->guesses[0].text)}
                : report_.gaps.at(0);
        return cause.position.line == 0
                   ? cause.text
                   : fmt::format("{} ({}:{})", cause.text, cause.position.file, cause.position.line);
    }

    Counterexample counterexampleIn(const Design& design) const {
        const JavaDeadlock& deadlock = *std::ranges::find_if(
            report_.deadlocks, [&](const JavaDeadlock& each) { return std::ranges::includes(design, each.settings); });
        Counterexample run{
            .design = design, .problem = "these threads wait for ever", .position = deadlock.threads[0].position};
        for (const JavaDeadlock::Step& step : deadlock.trace) {
            run.trace.push_back(step.thread + ' ' + step.text);
        }
        for (const JavaDeadlock::Thread& thread : deadlock.threads) {
            StuckProcess& stuck =
                run.stuck.emplace_back(StuckProcess{.name = thread.name,
                                                    .state = thread.stack.empty() ? "" : thread.stack[0].text,
                                                    .position = thread.position,
                                                    .waitsFor = {{thread.waitsFor}}});
            std::ranges::transform(thread.holds, std::back_inserter(stuck.holds), &CodeRemark::text);
        }
        return run;
    }

    const Sources& sources_;
    const ThreadOptions& options_;
    ThreadReport report_;
    std::vector<Flag> flags_;
    std::vector<Design> failing_;
    /// With the failing ones.
    std::vector<Design> unproved_;
    std::set<std::string> seen_;
    std::uint64_t states_ = 0;
    /// "lock-order" only if that proves every case.
    std::string engine_;
};

} // namespace
} // namespace java

ThreadReport checkThreads(const JavaCode& code, const ThreadOptions& options, const Control& control,
                          const std::filesystem::path& helper) {
    if (!code.bindings.empty()) {
        throw InputError("a binding names a part of a model, and there is none");
    }
    const Budget unlimited;
    const java::Sources sources(code, unlimited);
    return java::ThreadJudge(sources, options).run(control, helper);
}

} // namespace partialmodel
