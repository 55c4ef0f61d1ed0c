#include "verdict/checker.hpp"

#include "model/pending_fluents.hpp"
#include "support/suggest.hpp"
#include "support/temporary_budget.hpp"
#include "verdict/explanation.hpp"
#include "verdict/narrative.hpp"
#include "verdict/possibility.hpp"
#include "verdict/rounds.hpp"
#include "verdict/vacuity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace partialmodel::verdict {
namespace {

using Clock = Budget::Clock;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Merging states shortens loops, and a bound counts a loop's steps.
bool mayReduce(const model::PartialModel& model, const CheckOptions& options) {
    const auto isTemporal = [](const model::Property& property) { return property.as<model::Temporal>() != nullptr; };
    return options.reduce && !model.network.program &&
           !(options.bound && std::ranges::any_of(model.properties, isTemporal));
}

std::optional<lts::MergedStates> reduce(const model::PartialModel& model, const Budget& budget, const Tuning& tuning,
                                        double& seconds) {
    const auto start = Clock::now();
    // Knowing Φ_M lets more states merge, but is worth finding twice only for a large process.
    std::optional<model::Designs> designs;
    std::optional<logic::Scope> scope;
    const auto isLarge = [](const model::Process& process) {
        return process.states.size() > usualTuning.groups.statesOfLargeProcess;
    };
    if (!model.constraints.empty() && std::ranges::any_of(model.network.processes, isLarge) &&
        designs.emplace(model, budget, model::Holder::Either, tuning.constraints).all != logic::noDesigns) {
        scope.emplace(designs->space, designs->all);
    }
    lts::MergedStates reduced(model.network, budget, scope ? &*scope : nullptr);
    seconds = secondsSince(start);
    return reduced;
}

/// The same actions in the network as it was written. The reduction knows nothing of the fluents' observers, which
/// simply follow the actions.
engine::Trace lift(const lts::MergedStates& reduced, const engine::Task& original, engine::Trace trace,
                   const Budget& budget) {
    const std::size_t processes = reduced.network().processes.size();
    lts::Lasso lasso{{}, trace.loopStart.value_or(0)};
    std::vector<model::Move> moves;
    for (std::size_t step = 0; step < trace.run.size(); ++step) {
        moves.assign(trace.run[step].moves.begin(), trace.run[step].moves.end());
        std::erase_if(moves, [&](const model::Move& move) { return move.process >= processes; });
        lasso.run.append(trace.run[step].action, moves);
    }
    lasso = trace.loopStart ? reduced.lift(lasso, trace.design, budget)
                            : lts::Lasso{reduced.lift(lasso.run, trace.design, budget)};
    trace.loopStart = trace.loopStart ? std::optional(lasso.loopStart) : std::nullopt;
    trace.run =
        original.violation() != nullptr ? withObservers(*original.violation(), lasso.run) : std::move(lasso.run);
    return trace;
}

/// The default list asks for every assert, so a broken one never lets it pass.
void refuseBrokenProperties(const model::PartialModel& model, const std::vector<std::string>& names) {
    for (const model::BrokenProperty& broken : model.brokenProperties) {
        if (names.empty() && broken.byDefault) {
            throw InputError(std::vector{
                broken.error, Diagnostic{.severity = Severity::Note,
                                         .message = "to check the other properties, name them with --property"}});
        }
        for (const std::string& name : names) {
            if (broken.name == name || broken.name.starts_with(name + '.')) {
                throw InputError(std::vector{broken.error});
            }
        }
    }
}

} // namespace

std::vector<const model::Property*> selectProperties(const model::PartialModel& model, const CheckOptions& options) {
    if (options.engine == EngineKind::Bmc && !options.bound) {
        throw InputError("the bmc engine needs a bound; give --bound K");
    }
    refuseBrokenProperties(model, options.properties);
    std::vector<const model::Property*> selected;
    std::vector<std::string> known;
    for (const model::Property& property : model.properties) {
        known.push_back(property.name);
        if (options.properties.empty() && property.byDefault) {
            selected.push_back(&property);
        }
    }
    for (const std::string& name : options.properties) {
        bool found = false;
        for (const model::Property& property : model.properties) {
            if (property.name == name || property.name.starts_with(name + '.')) {
                found = true;
                if (std::ranges::count(selected, &property) == 0) {
                    selected.push_back(&property);
                }
            }
        }
        if (!found) {
            const std::string hint = didYouMean(name, known);
            known.resize(std::min<std::size_t>(known.size(), 20));
            throw InputError(fmt::format("the model has no property '{}'{}", name,
                                         hint.empty() ? fmt::format("; it has {}", fmt::join(known, ", ")) : hint));
        }
    }
    return selected;
}

Checker::Checker(const model::PartialModel& model, CheckOptions options, const Control& control, const Tuning& tuning)
    : model_(model), options_(std::move(options)), budget_(control),
      reduced_(mayReduce(model, options_) ? reduce(model, budget_, tuning, reductionSeconds_) : std::nullopt),
      designs_(model, network(), budget_, model::Holder::Either, tuning.constraints),
      shared_(std::make_shared<engine::Shared>(tuning)) {}

Checker::Outcome Checker::run(const model::Property& property, Depth depth) {
    Outcome outcome;
    runAll({&property}, depth, [&](std::size_t, Outcome only) { outcome = std::move(only); });
    return outcome;
}

void Checker::runAll(std::vector<const model::Property*> properties, Depth depth, const Listener& listener) {
    investigateInRounds({network(), std::move(properties), options_, depth, designs_, budget_, shared_},
                        [&](std::size_t index, const engine::Task& task, Finding finding) {
                            listener(index, conclude(task, std::move(finding), depth));
                        });
}

Checker::Outcome Checker::conclude(const engine::Task& task, Finding finding, Depth depth) {
    const auto start = Clock::now() - std::chrono::duration_cast<Clock::duration>(
                                          std::chrono::duration<double>(finding.statistics.seconds));
    const model::Property& property = task.property();

    Outcome outcome{{.property = property.name,
                     .verdict = finding.verdict(),
                     .proved = finding.verdict() != Verdict::Unknown && !finding.restsOnBound,
                     .assumesFairness = task.progress() != nullptr ||
                                        (task.fairness() != Fairness::None && finding.holds == Satisfiable::Sat),
                     .reason = finding.reason,
                     .engine = finding.engine,
                     .holds = finding.holds,
                     .fails = finding.fails,
                     .statistics = finding.statistics},
                    finding.failing,
                    std::move(finding.rows)};
    Result& result = outcome.result;
    if (finding.witness) {
        result.witness = model::named(model_, *finding.witness);
    }
    Proof proof{&property, onOriginal(property, std::move(finding.invariant))};
    if (finding.counterexample) {
        result.counterexample = narrate(task, std::move(*finding.counterexample), proof);
    }
    if (options_.keepEvidence || options_.counterexamples > 1) {
        result.proof = std::make_shared<Proof>(std::move(proof));
    }
    if (property.isPossibility) {
        turnRound(model_, property, result);
        outcome.failing = logic::noDesigns;
    }
    if (depth == Depth::Exact && finding.exact) {
        try {
            outcome.failing =
                property.isPossibility ? designs_.space.minus(designs_.all, finding.failing) : finding.failing;
            result.explanation = explain(model_, designs_, outcome.failing);
        } catch (const Interrupted& interruption) {
            result.reason = interruption.what();
        }
    }
    result.statistics.seconds = secondsSince(start);
    if (task.violation() != nullptr && result.verdict == Verdict::True && !property.isPossibility) {
        warnOfVacuity(task, result);
    }
    result.fairness = result.assumesFairness ? task.fairness() : Fairness::None;
    result.statistics.reductionSeconds = std::exchange(reductionSeconds_, 0);
    result.statistics.seconds = secondsSince(start) + result.statistics.reductionSeconds;
    return outcome;
}

engine::SharedInvariant Checker::onOriginal(const model::Property& property, engine::SharedInvariant invariant) {
    if (!invariant || !reduced_ || !reduced_->shrank()) {
        return invariant;
    }
    try {
        const auto classesOf = [&](model::ProcessId id) { return reduced_->classes(id); };
        const engine::Task task(model_.network, property, options_);
        const std::optional<model::Property> proved = task.isLiveness() ? withPendingFluents(property) : std::nullopt;
        return unmerged(*invariant, proved ? engine::Task(model_.network, *proved, options_) : task, classesOf,
                        budget_);
    } catch (const Interrupted&) {
        return nullptr;
    }
}

Counterexample Checker::narrate(const engine::Task& task, engine::Trace trace, Proof& proof) {
    // What was found is told even after the deadline. That takes less time than finding it did.
    const TemporaryBudget unlimited(budget_, Budget({.memoryLimit = ~std::size_t{0}}));
    const engine::Task original(model_.network, task.property(), options_);
    if (reduced_ && reduced_->shrank()) {
        try {
            trace = lift(*reduced_, original, trace, budget_);
        } catch (const lts::TooLarge&) {
            // The loop's actions are right, though only far more rounds of them lead back to the same states.
            return verdict::narrate(model_, task, trace, designs_.space);
        }
    }
    return verdict::narrate(model_, original, proof.counterexample.emplace(std::move(trace)), designs_.space);
}

void Checker::warnOfVacuity(const engine::Task& task, Result& result) {
    const std::chrono::duration<double> allowance(1 + result.statistics.seconds);
    const TemporaryBudget limited(budget_,
                                  budget_.withTimeLimit(std::chrono::duration_cast<Clock::duration>(allowance)));
    for (const model::Location where : findVacuous(network(), contextOf(task), designs_)) {
        result.diagnostics.push_back(model_.sources.diagnostic(
            Severity::Warning, where,
            fmt::format("in {}, this implication holds only because its left side never happens", result.property)));
    }
}

} // namespace partialmodel::verdict
