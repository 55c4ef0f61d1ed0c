#include "report/extras.hpp"

#include "session/cheapest.hpp"
#include "session/follower.hpp"
#include "session/reader.hpp"
#include "support/temporary_budget.hpp"

#include <deque>

namespace partialmodel::page {

std::optional<session::Prices> pricesOf(const model::PartialModel& model, model::Designs& designs,
                                        const ReportOptions& wanted) {
    return session::Reader(model, designs).prices({.cost = wanted.cost});
}

std::optional<logic::DesignSet> designsOfRun(const model::PartialModel& model, model::Designs& designs,
                                             const Result& result, logic::DesignSet failing) {
    const std::optional<Counterexample>& run = result.isPossibility ? result.example : result.counterexample;
    if (!run) {
        return std::nullopt;
    }
    logic::DesignSpace& space = designs.space;
    try {
        return space.attempt(usualTuning.whole.workForRunInReport, [&] {
            const logic::DesignSet steps =
                session::Follower(model.network, designs, session::Follower::Hidden::AsGiven).follow(*run).whole;
            // The same steps need not violate a formula or starve a process in another design.
            return !result.isPossibility ? space.both(steps, failing)
                   : result.explanation  ? space.minus(steps, failing)
                                         : steps;
        });
    } catch (const Interrupted&) {
        return std::nullopt;
    }
}

std::optional<Choice> cheapestAtOnce(const model::PartialModel& model, verdict::Survey& survey,
                                     const session::Prices& prices) {
    verdict::Checker& checker = *survey.checker;
    const TemporaryBudget limited(checker.budget(), checker.budget().withTimeLimit(usualTuning.whole.leastAllowance));
    std::deque<session::Knowledge> known;
    session::Properties properties;
    for (const model::Property* property : verdict::selectProperties(model, checker.options())) {
        known.emplace_back(model, checker, *property)
            .learn(survey.results.results[properties.size()], survey.failing[properties.size()]);
        properties.push_back(&known.back());
    }
    Choices found = session::findCheapest(model, checker.designs(), properties, logic::allDesigns, prices, 1);
    return found.optimal ? std::optional(std::move(found.choices.front())) : std::nullopt;
}

} // namespace partialmodel::page
