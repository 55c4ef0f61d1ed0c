#include "api/lts_compare.hpp"

#include "api/model_data.hpp"
#include "lts/equivalence.hpp"
#include "lts/reduce.hpp"
#include "lts/refinement.hpp"
#include "lts/state_space.hpp"
#include "program/state_space.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel {
namespace {

/// An explanation shows no more of a run than its last actions, this many.
constexpr std::size_t mostShownActions = 40;

lts::Lts behaviourOf(const model::PartialModel& model, const logic::Valuation& design, lts::Labels& labels,
                     const Budget& budget) {
    if (model.network.program) {
        return program::stateSpaceOf(model.network, design, labels, false, budget).whole;
    }
    if (model.modifier != model::Modifier::None) {
        return lts::stateSpace(model.network, model.modifier, design, labels, budget);
    }
    return lts::stateSpace(lts::MergedStates(model.network, budget).network(), model.modifier, design, labels, budget);
}

std::vector<std::string> namesOf(const std::vector<lts::Label>& list, const lts::Labels& labels) {
    std::vector<std::string> names;
    names.reserve(list.size());
    for (const lts::Label label : list) {
        names.push_back(labels.name(label));
    }
    return names;
}

std::vector<std::string> onlyIn(const model::Network& one, const model::Network& other, lts::Labels& labels) {
    if (one.program || other.program) {
        return {};
    }
    std::vector<lts::Label> extra;
    std::ranges::set_difference(labels.alphabetOf(one), labels.alphabetOf(other), std::back_inserter(extra));
    std::vector<std::string> names = namesOf(extra, labels);
    std::ranges::sort(names);
    return names;
}

std::string moment(std::span<const std::string> run) {
    if (run.size() > mostShownActions) {
        return fmt::format("After {} actions that end in {}", run.size(),
                           fmt::join(run.last(mostShownActions), " -> "));
    }
    return run.empty() ? "At the start" : fmt::format("After {}", fmt::join(run, " -> "));
}

void explain(Comparison& result, const lts::Difference& difference, const std::string& one, const std::string& other,
             const lts::Labels& labels) {
    std::vector<std::string> run = namesOf(difference.trace, labels);
    switch (difference.kind) {
    case lts::Difference::Kind::Trace: {
        const bool endsInMark = lts::isMark(difference.trace.back());
        result.explanation = fmt::format("{}, {} can {} {}, and {} cannot.", moment({run.data(), run.size() - 1}), one,
                                         endsInMark ? "be at" : "do", run.back(), other);
        run.resize(run.size() - (endsInMark ? 1 : 0));
        result.trace = std::move(run);
        break;
    }
    case lts::Difference::Kind::Offers:
        result.explanation = fmt::format(
            "{}, {} can be in a state that offers {}, and {} cannot.", moment(run), one,
            difference.offers.empty() ? "nothing"
                                      : fmt::format("just {{{}}}", fmt::join(namesOf(difference.offers, labels), ", ")),
            other);
        break;
    case lts::Difference::Kind::Refusal:
        result.explanation = difference.offers.empty()
                                 ? fmt::format("{}, {} can be in a stable state, and {} takes tau steps for ever.",
                                               moment(run), one, other)
                                 : fmt::format("{}, {} can refuse {{{}}}, and {} cannot.", moment(run), one,
                                               fmt::join(namesOf(difference.offers, labels), ", "), other);
        result.trace = std::move(run);
        break;
    case lts::Difference::Kind::Branching:
        result.explanation = "They have the same runs, but one makes a choice earlier than the other.";
        break;
    case lts::Difference::Kind::Unexplained:
        result.explanation = fmt::format("The search for a run that tells them apart passed its limit of {} states.",
                                         lts::maxExplainingStates);
        break;
    }
}

std::optional<lts::Difference> differenceOf(lts::Lts first, const lts::Lts& second, const CompareOptions& options,
                                            const Budget& budget) {
    if (options.refines) {
        return lts::breachOfRefinement(std::move(first), second, options.relation, budget);
    }
    if (options.relation != Relation::Failures) {
        return lts::difference(std::move(first), second, options.relation, budget);
    }
    std::optional<lts::Difference> breach = lts::breachOfRefinement(first, second, options.relation, budget);
    if (breach) {
        return breach;
    }
    breach = lts::breachOfRefinement(second, first, options.relation, budget);
    if (breach) {
        breach->ofFirst = false;
    }
    return breach;
}

} // namespace

Comparison api::compareOneDesign(const model::PartialModel& a, const model::PartialModel& b,
                                 const std::array<logic::Valuation, 2>& designs, const CompareOptions& options,
                                 const Budget& budget) {
    lts::Labels labels;
    lts::Lts graphOfA = behaviourOf(a, designs[0], labels, budget);
    const std::optional<lts::Difference> difference =
        differenceOf(std::move(graphOfA), behaviourOf(b, designs[1], labels, budget), options, budget);

    Comparison result{.equivalent = !difference && !options.refines,
                      .onlyInFirst = onlyIn(a.network, b.network, labels),
                      .onlyInSecond = onlyIn(b.network, a.network, labels),
                      .related = !difference};
    if (difference) {
        const std::string nameOfA = a.system == b.system ? "the first" : a.system;
        const std::string nameOfB = a.system == b.system ? "the second" : b.system;
        explain(result, *difference, difference->ofFirst ? nameOfA : nameOfB, difference->ofFirst ? nameOfB : nameOfA,
                labels);
    }
    return result;
}

Comparison compare(const Model& first, const Model& second, Relation relation, const Control& control) {
    const Budget budget(control);
    const model::PartialModel& a = first.data().model;
    const model::PartialModel& b = second.data().model;
    return api::compareOneDesign(a, b, {lts::onlyDesign(a, budget), lts::onlyDesign(b, budget)}, {relation}, budget);
}

} // namespace partialmodel
