#include "session/whole_survey.hpp"

#include "session/other_runs.hpp"
#include "session/overall.hpp"
#include "session/stored_sets.hpp"
#include "support/temporary_budget.hpp"

#include <map>

namespace partialmodel::session {
namespace {

Overall concludeSurvey(const model::PartialModel& model, const CheckOptions& options, verdict::Survey& survey,
                       Budget::Clock::duration allowance, const Gathered* gathered) {
    if (!survey.checker) {
        return judgeTogether(survey.results.results, nullptr);
    }
    verdict::Checker& checker = *survey.checker;
    const TemporaryBudget limited(checker.budget(),
                                  options.together ? checker.budget() : checker.budget().withTimeLimit(allowance));
    const std::vector<const model::Property*> properties = verdict::selectProperties(model, options);
    std::map<std::size_t, Knowledge> known;
    SetQueries queries(model, checker.designs());
    const auto knowledge = [&](std::size_t index) -> Knowledge& {
        Knowledge& made = known.try_emplace(index, model, checker, *properties[index]).first->second;
        made.learn(survey.results.results[index], survey.failing[index]);
        if (gathered != nullptr) {
            made.learnHolding(gathered->holding(index));
        }
        return made;
    };
    // If the designs could not be counted, neither can a part of them.
    const auto forCount = survey.results.designs.empty() ? std::chrono::milliseconds()
                                                         : options.countAllowance.value_or(usualCountAllowance);
    const Grounds grounds{model, checker.designs(), queries, knowledge, logic::allDesigns, forCount};
    return judgeTogether(survey.results.results, &grounds);
}

} // namespace

verdict::Survey surveyWhole(const model::PartialModel& model, const CheckOptions& options, const Control& control,
                            const ResultListener& listener, verdict::Depth depth, const Gathered* gathered) {
    if (options.counterexamples < 1 || options.counterexamples > maxCounterexamples) {
        throw InputError("--counterexamples needs a number from 1 to the limit of " +
                         std::to_string(maxCounterexamples));
    }
    const auto start = Budget::Clock::now() - (gathered != nullptr ? gathered->took : Budget::Clock::duration());
    const bool wantsMoreRuns = options.counterexamples > 1;
    verdict::Survey survey = verdict::survey(model, options, control, wantsMoreRuns ? ResultListener() : listener,
                                             depth, gathered != nullptr ? &gathered->delegation : nullptr);
    const Tuning::Whole& tuning = usualTuning.whole;
    const auto allowance = tuning.leastAllowance + tuning.allowanceFactor * (Budget::Clock::now() - start);
    Results& results = survey.results;
    for (std::size_t index = 0; wantsMoreRuns && index < results.results.size(); ++index) {
        Result& result = results.results[index];
        if (result.proof && result.proof->counterexample && !result.isPossibility &&
            !result.proof->property->as<model::Consistency>()) {
            result.otherCounterexamples = findOtherRuns(model, *result.proof, options, control, allowance);
        }
        if (listener) {
            listener(result, results.designs);
        }
    }
    if (depth == verdict::Depth::Exact) {
        results.sets = store(model, survey);
    }
    if (!results.results.empty()) {
        results.overall = concludeSurvey(model, options, survey, allowance, gathered);
    }
    return survey;
}

} // namespace partialmodel::session
