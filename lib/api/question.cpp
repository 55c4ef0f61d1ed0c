#include "api/question.hpp"

#include "verdict/checker.hpp"

#include <fmt/format.h>

namespace partialmodel::api {
namespace {

encode::Task taskFor(const model::PartialModel& model, const CheckOptions& options) {
    const std::vector<const model::Property*> selected = verdict::selectProperties(model, options);
    const std::string& name = options.properties.at(0);
    const auto exact = std::ranges::find(selected, name, &model::Property::name);
    if (exact == selected.end() && selected.size() > 1) {
        throw InputError(fmt::format("'{}' stands for {} properties, and only one fits; name one, such as {}", name,
                                     selected.size(), selected[0]->name));
    }
    encode::Task task(model.network, exact == selected.end() ? *selected[0] : **exact, options);
    if (task.property().isPossibility) {
        throw InputError(fmt::format("'{}' asks whether something can happen, which no single run refutes; give its "
                                     "denial with --ltl, as in '[]!action'",
                                     name));
    }
    if (task.progress() != nullptr) {
        throw InputError(fmt::format("'{}' is a progress property, which no single run refutes, so this format cannot "
                                     "express it; 'pm-sat check' decides it, and the fsp format keeps it",
                                     name));
    }
    if (task.fairness() != Fairness::None) {
        throw InputError(fmt::format("a loop can violate '{}', and this format cannot tell whether {} rules "
                                     "the loop out; give --fairness none for plain LTL",
                                     name, task.isFairToThreads() ? "fairness" : "fair choice"));
    }
    return task;
}

logic::Scope scopeOf(const model::PartialModel& model, model::Designs& designs) {
    model::requireConsistent(model, designs);
    return {designs.space, designs.all};
}

} // namespace

Question::Question(const model::PartialModel& model, const CheckOptions& options, const Budget& budget)
    : model(model), task(taskFor(model, options)), designs(model, task.network(), budget, model::Holder::Either),
      scope(scopeOf(model, designs)) {}

std::optional<logic::Formula> Question::inconsistency(logic::Formulas& formulas) const {
    const auto* consistency = task.property().as<model::Consistency>();
    if (consistency == nullptr) {
        return std::nullopt;
    }
    std::vector<logic::Formula> conditions;
    conditions.reserve(consistency->conditions.size());
    for (const model::Consistency::Condition& condition : consistency->conditions) {
        conditions.push_back(condition.holds);
    }
    return !formulas.all(conditions);
}

} // namespace partialmodel::api
