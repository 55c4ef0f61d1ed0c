#include "checking.hpp"
#include "evidence.hpp"
#include "gate.hpp"
#include "partial_results.hpp"
#include "result_text.hpp"
#include "shards.hpp"
#include "terminal.hpp"
#include "threads.hpp"

#include <partialmodel/json.hpp>
#include <partialmodel/lts.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

void writeEvidence(const CertificateDraft* draft, const Invocation& invocation, Json& json) {
    const std::string folder = invocation.text("--certificate");
    if (draft == nullptr) {
        printDiagnostics({{.severity = Severity::Note, .message = "stopped before the certificate was written"}});
        json["certificate"] = nullptr;
        return;
    }
    draft->write();
    if (invocation.wantsJson()) {
        json["certificate"] = {{"folder", folder}, {"results", toJson(draft->evidence)}};
    } else {
        printText(fmt::format("\nWrote to {}:\n{}", folder, describe(draft->evidence, "certified")));
    }
}

/// The diagnosis is advice, and is not worth a missed deadline.
void noteRedundancy(const Model& model, const Invocation& invocation) {
    try {
        invocation.warn(findRedundancy(model, invocation.control()));
    } catch (const Interrupted&) {
        return;
    }
}

ExitCode checkWithoutModel(const Invocation& invocation, const std::optional<Baseline>& baseline, bool explains) {
    Json json = Json::object();
    const ThreadReport report = checkCode(invocation, json);
    ExitCode code = exitCodeOf(report.results, explains);
    if (baseline && code != ExitCode::BadInput) {
        code = judgeAgainst(baseline->compare(report.results), invocation, json);
    }
    if (invocation.wantsJson()) {
        printJson(toJson(report.model, report.results, {.explained = true}), json);
    }
    return code;
}

const Registration checkCommand({
    .name = "check",
    .summary = "Tell whether each property holds in all designs (True), in some (Maybe) or in none (False)",
    .examples = {"pm-sat check copier.arch", "pm-sat check table.fsp -D N=100 --property deadlock",
                 "pm-sat check copier.arch --ltl '[](P.printer.get -> <>P.printer.put)'",
                 "pm-sat check copier.arch --certificate proof", "pm-sat check --code src --decide Service.AUDIT",
                 "pm-sat check copier.arch --code src/main/java --baseline main.json"},
    .flags = checkFlags(),
    .run = [](const Invocation& invocation) { return runCheck(invocation, false); },
    .needsModel = false,
});

} // namespace

std::vector<Flag> modelCheckFlags() {
    std::vector<Flag> flags = checkingFlags();
    flags.push_back(
        {"--together", Flag::Kind::Switch, "", "let the exit code follow the verdict on all properties together"});
    flags.push_back({"--counterexamples", Flag::Kind::Count, "N", "look for N runs that fail for different reasons"});
    std::ranges::copy(gateFlags(), std::back_inserter(flags));
    flags.push_back({"--certificate", Flag::Kind::Text, "DIR", "write evidence for the verdicts, for `pm-sat verify`"});
    return flags;
}

std::vector<Flag> checkFlags() {
    std::vector<Flag> flags = modelCheckFlags();
    flags.push_back({"--shard", Flag::Kind::Text, "I/N", "do only part I of N, for `pm-sat combine`"});
    std::ranges::copy(threadFlags(), std::back_inserter(flags));
    return flags;
}

ExitCode runCheck(const Invocation& invocation, bool explains) {
    for (const Flag& flag : threadFlags()) {
        if (invocation.has("FILE") && invocation.has(flag.names) &&
            !(flag.names == "--decide" && invocation.hasPromela())) {
            throw InputError(flag.names + " is for --code without a model");
        }
    }
    if (invocation.has("--shard")) {
        return runShard(invocation, explains);
    }
    CheckOptions options = checkOptions(invocation);
    const std::optional<Baseline> baseline = loadBaseline(invocation);
    if (!invocation.has("FILE")) {
        return checkWithoutModel(invocation, baseline, explains);
    }
    options.keepEvidence = invocation.has("--certificate");
    const Model model = loadForChecking(invocation);
    Checking checking{[&](const ResultListener& listener) {
        return (explains || invocation.has("--per-design") ? explain : partialmodel::check)(
            model, options, invocation.control(), listener);
    }};
    std::optional<CertificateDraft> draft;
    if (options.keepEvidence) {
        prepareCertificateFolder(invocation.text("--certificate"));
        checking.followUp = [&](const Results& results) {
            draft = gatherEvidence(model, results, invocation.text("--certificate"), options, invocation.control());
        };
        checking.addendum = [&](bool isFinished, Json& json) {
            writeEvidence(isFinished ? &*draft : nullptr, invocation, json);
        };
    }
    return presentCheck(invocation, model, options, explains, baseline, checking);
}

ExitCode presentCheck(const Invocation& invocation, const Model& model, const CheckOptions& options, bool explains,
                      const std::optional<Baseline>& baseline, const Checking& checking) {
    const bool perDesign = invocation.has("--per-design");
    std::optional<ResultWriter> writer;
    bool countsAreLate = false;
    const auto print = [&](const Result& result, const std::string& designs) {
        if (!invocation.wantsJson()) {
            if (!writer) {
                printText(heading(model, designs));
                writer.emplace(model, explains);
            }
            printText(writer->write(result, designs));
            countsAreLate =
                countsAreLate || designs.empty() || (result.explanation && result.explanation->holdsIn.empty());
        }
        invocation.warn(result.diagnostics);
    };
    const auto conclude = [&](const Results& results, bool isFinished) {
        ExitCode code = exitCodeOf(results, explains, options.together);
        Json json = Json::object();
        if (writer && results.results.size() > 1 && results.clash.empty()) {
            printText(writer->writeTogether(results));
        }
        if (checking.addendum) {
            checking.addendum(isFinished, json);
        }
        if (baseline && code != ExitCode::BadInput) {
            code = judgeAgainst(perDesign ? baseline->comparePerDesign(model, results, invocation.control())
                                          : baseline->compare(results),
                                invocation, json);
        }
        if (invocation.wantsJson()) {
            printJson(toJson(model, results, {.explained = explains, .listsRuns = invocation.has("--counterexamples")}),
                      json);
        }
        return code;
    };

    Results results;
    {
        PartialResults partial(model, options, invocation.control(), print,
                               [&](const Results& settled) { return conclude(settled, false); });
        results = checking.answer(partial.listener());
        printDiagnostics(results.clash);
        printText(countsAreLate ? lateCounts(results) : "");
        if (!results.uncounted.empty()) {
            invocation.warn({uncountedNote(results.uncounted)});
        }
        noteRedundancy(model, invocation);
        if (checking.followUp) {
            checking.followUp(results);
        }
    }
    return conclude(results, true);
}

} // namespace pmsat
