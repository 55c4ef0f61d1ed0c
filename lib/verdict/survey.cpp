#include "verdict/survey.hpp"

namespace partialmodel::verdict {
namespace {

/// A violation still counts. That some design holds does not.
void withdrawProof(Result& result, const std::string& doubt) {
    if (result.verdict != Verdict::True && result.verdict != Verdict::Maybe) {
        return;
    }
    result.verdict = Verdict::Unknown;
    result.proved = false;
    result.reason = doubt;
    result.holds = Satisfiable::Unknown;
    result.fails = result.fails == Satisfiable::Sat ? Satisfiable::Sat : Satisfiable::Unknown;
    result.witness.reset();
    result.explanation.reset();
}

/// The counts that no verdict has waited for. They share one allowance.
void countLate(model::Designs& designs, const std::vector<DesignSet>& failing, Budget::Clock::duration allowance,
               Results& results) {
    const auto end = Budget::Clock::now() + allowance;
    const auto count = [&](DesignSet set) {
        std::string digits = designs.count(set, end - Budget::Clock::now());
        results.uncounted = digits.empty() ? designs.uncounted() : results.uncounted;
        return digits;
    };
    results.designs = results.designs.empty() ? count(logic::allDesigns) : results.designs;
    if (results.designs.empty()) {
        return;
    }
    for (std::size_t index = 0; index < failing.size(); ++index) {
        if (std::optional<Explanation>& why = results.results[index].explanation; why && why->holdsIn.empty()) {
            why->holdsIn = results.results[index].verdict == Verdict::True
                               ? results.designs
                               : count(designs.space.complement(failing[index]));
        }
    }
}

} // namespace

Survey survey(const model::PartialModel& model, const CheckOptions& options, const Control& control,
              const ResultListener& listener, Depth depth, const Delegation* delegation) {
    const std::vector<const model::Property*> properties =
        delegation != nullptr ? delegation->properties : selectProperties(model, options);
    Results results{.results = std::vector<Result>(properties.size())};
    std::unique_ptr<Checker> checker;
    Result unchecked;
    try {
        Budget(control).check();
        checker = std::make_unique<Checker>(model, options, control);
        model::Designs& designs = checker->designs();
        results.designs = designs.countsAtOnce() ? designs.count() : "";
        if (designs.all == logic::noDesigns) {
            results.clash = model::describeClash(model, designs);
            unchecked = {.verdict = Verdict::Inconsistent,
                         .proved = true,
                         .engine = "static",
                         .holds = Satisfiable::Unsat,
                         .fails = Satisfiable::Unsat};
            checker.reset();
        }
    } catch (const Interrupted& interruption) {
        unchecked.reason = interruption.what();
        checker.reset();
    }

    std::vector<DesignSet> failing(properties.size());
    const auto record = [&](std::size_t index, Checker::Outcome outcome) {
        outcome.result.property = properties[index]->name;
        outcome.result.isPossibility = properties[index]->isPossibility;
        if (!properties[index]->doubt.empty()) {
            withdrawProof(outcome.result, properties[index]->doubt);
        }
        failing[index] = outcome.failing;
        results.results[index] = std::move(outcome.result);
        if (listener) {
            listener(results.results[index], results.designs);
        }
    };
    if (checker && delegation != nullptr) {
        delegation->run(*checker, record);
    } else if (checker) {
        checker->runAll(properties, depth, record);
    }
    for (std::size_t index = 0; !checker && index < properties.size(); ++index) {
        record(index, {unchecked});
    }
    if (checker && checker->designs().solver() != nullptr) {
        const bool isBrief = depth != Depth::Exact && checker->designs().isFeatureModel();
        try {
            countLate(checker->designs(), failing,
                      options.countAllowance.value_or(isBrief ? briefCountAllowance : usualCountAllowance), results);
        } catch (const Interrupted& interruption) {
            results.uncounted = interruption.what();
        }
    }
    return {std::move(results), std::move(checker), std::move(failing)};
}

} // namespace partialmodel::verdict
