#include "shard/tally.hpp"

#include "logic/flat_diagram.hpp"
#include "session/overall.hpp"
#include "verdict/explanation.hpp"
#include "verdict/possibility.hpp"

#include <fmt/format.h>

namespace partialmodel::shard {
namespace {

std::size_t stepsOf(const Counterexample& run) {
    return run.trace.size() + (run.loop ? run.loop->size() : 0);
}

} // namespace

void Tally::add(const Report& report, const Finding& finding, Audited audited) {
    logic::DesignSpace& space = designs_.space;
    const Result& result = finding.result;
    failing_ = space.either(failing_, audited.failing);
    holding_ = space.either(holding_, audited.holding);
    presumed_ = space.either(presumed_, audited.presumed);
    if (designs_.meets(space.both(failing_, holding_))) {
        throw InputError(
            fmt::format("shard {} contradicts another one about {}", toString(report.shard), property_.name));
    }
    const bool isFinished = options_.explains ? finding.isExact : result.verdict != Verdict::Unknown;
    // A bound or a doubt leaves things open however often the shard is run.
    if (isFinished || (report.stop == Stop::Nothing && (options_.check.bound || !property_.doubt.empty()))) {
        done_.insert(report.shard);
        caveat_ = caveat_.empty() ? result.reason : caveat_;
    } else if (setback_.empty()) {
        setback_ = fmt::format("in shard {}, {}", toString(report.shard), result.reason);
    }

    const bool isShorter = audited.story && (!story_ || stepsOf(*audited.story) < stepsOf(*story_));
    if (finding.witness && (property_.isPossibility ? isShorter : !witness_ || (result.proved && !isWitnessProved_))) {
        witness_ = finding.witness;
        isWitnessProved_ = result.proved || property_.isPossibility;
        holdsBy_ = result.engine;
    }
    if (finding.failingDesign && (property_.isPossibility ? !failingDesign_ : isShorter)) {
        failingDesign_ = finding.failingDesign;
        failsBy_ = result.engine;
    }
    if (isShorter) {
        story_ = std::move(audited.story);
        trace_ = std::move(audited.trace);
    }

    engine::absorb(statistics_, result.statistics);
    statistics_.rounds += result.statistics.rounds;
    statistics_.seconds += result.statistics.seconds;
    statistics_.reductionSeconds += result.statistics.reductionSeconds;
    if (result.verdict == Verdict::True) {
        std::vector<Diagnostic> common;
        for (auto [source, warning] : finding.warnings) {
            warning.position.file = source < model_.sources.size() ? model_.sources.name(source) : "";
            const auto isSame = [own = warning.position](const Diagnostic& other) {
                return other.position.file == own.file && other.position.line == own.line &&
                       other.position.column == own.column;
            };
            if (!warnings_ || std::ranges::any_of(*warnings_, isSame)) {
                common.push_back(std::move(warning));
            }
        }
        warnings_ = std::move(common);
    }
    if (result.verdict != Verdict::Unknown) {
        evidence_.push_back(std::move(audited.evidence));
    }
}

DesignSet Tally::carried(DesignSet set, model::Designs& other) const {
    logic::FlatDiagram diagram(designs_.space, ~std::size_t{0});
    const int node = diagram.add(set).value();
    return other.space.both(unflatten(other.space, diagram.nodes())[node], other.all);
}

void Tally::addExamples(Result& result) const {
    if (witness_) {
        result.witness = model::named(model_, *witness_);
    }
    if (!property_.isPossibility) {
        result.counterexample = story_;
        result.proof = std::make_shared<Proof>(Proof{&property_, nullptr, trace_});
        return;
    }
    if (story_) {
        result.example = verdict::asExample(*story_);
    }
    if (failingDesign_) {
        result.counterexample = verdict::neverHappens(model_, property_, model::named(model_, *failingDesign_));
    }
}

verdict::Checker::Outcome Tally::outcome(const std::string& gap, verdict::Checker& checker) {
    logic::DesignSpace& space = designs_.space;
    const auto column = [&](bool hasExample, DesignSet others) {
        return hasExample                         ? Satisfiable::Sat
               : gap.empty() && coversAll(others) ? Satisfiable::Unsat
                                                  : Satisfiable::Unknown;
    };
    Result result{.property = property_.name,
                  .engine = witness_ ? holdsBy_ : failsBy_,
                  .holds = column(witness_.has_value(), failing_),
                  .fails = column(failingDesign_.has_value(), space.either(holding_, presumed_)),
                  .statistics = statistics_,
                  .isPossibility = property_.isPossibility};
    result.verdict = session::verdictOf(result.holds, result.fails);
    const bool isExact = gap.empty() && coversAll(space.either(failing_, holding_));
    result.proved = result.verdict == Verdict::Maybe ? isWitnessProved_ : result.verdict != Verdict::Unknown && isExact;
    addExamples(result);
    if (!result.proved || (options_.explains && !isExact)) {
        result.reason = !gap.empty()       ? gap + (setback_.empty() ? "" : " (" + setback_ + ")")
                        : !caveat_.empty() ? caveat_
                                           : "the shards leave some designs out; run all of them again with one build";
    }
    if (result.verdict == Verdict::True) {
        result.diagnostics = warnings_.value();
    }
    const Fairness fairness = engine::Task(model_.network, property_, options_.check).fairness();
    result.assumesFairness = property_.as<model::Progress>() != nullptr || (fairness != Fairness::None && witness_);
    result.fairness = result.assumesFairness ? fairness : Fairness::None;

    verdict::Checker::Outcome outcome{std::move(result)};
    try {
        outcome.failing = carried(failing_, checker.designs());
        if (options_.explains && isExact) {
            outcome.result.explanation = verdict::explain(model_, checker.designs(), outcome.failing);
        }
    } catch (const Interrupted& interruption) {
        outcome.result.reason = options_.explains ? interruption.what() : outcome.result.reason;
    }
    return outcome;
}

Evidence Tally::evidenceFor(const Result& result) const {
    Evidence whole{property_.name, result.verdict};
    bool holds = false;
    bool fails = false;
    for (const Evidence& part : evidence_) {
        whole.obligations.insert(whole.obligations.end(), part.obligations.begin(), part.obligations.end());
        whole.traces += part.traces;
        whole.fairness = part.fairness;
        whole.missing = whole.missing.empty() ? part.missing : whole.missing;
        holds = holds || (part.confirmed && part.verdict != Verdict::False);
        fails = fails || (part.confirmed && part.verdict != Verdict::True);
    }
    whole.confirmed = result.proved &&
                      (result.verdict == Verdict::Maybe ? holds && fails : (holds || fails) && whole.missing.empty());
    whole.missing = whole.confirmed                                               ? ""
                    : result.verdict == Verdict::Unknown || whole.missing.empty() ? "there is no verdict"
                                                                                  : whole.missing;
    return whole;
}

} // namespace partialmodel::shard
