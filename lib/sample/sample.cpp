#include "api/model_data.hpp"
#include "model/designs.hpp"
#include "sample/covering.hpp"
#include "verdict/survey.hpp"

#include <partialmodel/sample.hpp>

#include <fmt/format.h>

namespace partialmodel {
namespace {

/// Adds, for each property, that it holds.
void requireHolding(const model::PartialModel& model, CheckOptions options, const Control& control,
                    logic::Formulas& formulas, std::vector<logic::Formula>& constraints) {
    options.countAllowance = std::chrono::milliseconds();
    const verdict::Survey survey = verdict::survey(model, options, control, {}, verdict::Depth::Exact);
    const std::vector<Result>& results = survey.results.results;
    if (std::ranges::any_of(results, [](const Result& result) {
            return result.verdict == Verdict::False || result.verdict == Verdict::Inconsistent;
        })) {
        constraints.push_back(logic::never);
        return;
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
        const Result& result = results[index];
        if (!result.proved || !result.explanation) {
            throw Interrupted(
                fmt::format("it is not known in which designs {} holds: {}", result.property, result.reason));
        }
        constraints.push_back(!survey.checker->designs().space.toFormula(survey.failing[index], formulas));
    }
}

} // namespace

Design Sample::design(std::size_t index) const {
    Design named;
    for (std::size_t decision = 0; decision < decisions.size(); ++decision) {
        named.emplace(decisions[decision], values.at(index)[decision]);
    }
    return named;
}

Sample sampleDesigns(const Model& model, const SampleOptions& options, const Control& control) {
    if (options.strength == 0) {
        throw InputError("--strength must be at least 1");
    }
    const model::PartialModel& inner = model.data().model;
    logic::Formulas formulas = inner.network.formulas;
    std::vector<logic::Formula> constraints = model::constraintsOf(inner);
    if (options.holding) {
        requireHolding(inner, *options.holding, control, formulas, constraints);
    }
    const Budget budget(control);
    sample::Draft draft(std::move(formulas), constraints, budget);
    Sample found;
    for (const model::Decision& decision : inner.decisions) {
        found.decisions.push_back(decision.name);
    }
    if (!draft.hasDesigns()) {
        model::Designs designs(inner, budget, model::Holder::Either);
        model::requireConsistent(inner, designs);
        return found;
    }
    for (const sample::Row& row : sample::cover(draft, options.strength, options.seed, budget)) {
        found.values.push_back(draft.valuationOf(row));
    }
    return found;
}

} // namespace partialmodel
