#include "report/selection.hpp"

#include "constraints/design_solver.hpp"
#include "report/extras.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace partialmodel::page {
namespace {

constexpr std::size_t mostShownCombinations = 20'000;
/// It leaves the page room for the failing sets.
constexpr std::size_t mostNodesOfWholeSpace = 100'000;

std::vector<logic::VariableId> decidingDecisions(const model::PartialModel& model, const Results& results) {
    std::set<std::string> names;
    for (const Result& result : results.results) {
        if (result.explanation) {
            names.insert(result.explanation->dependsOn.begin(), result.explanation->dependsOn.end());
        }
    }
    std::vector<logic::VariableId> deciding;
    for (logic::VariableId id = 0; id < model.decisions.size(); ++id) {
        if (names.contains(model.decisions[id].name)) {
            deciding.push_back(id);
        }
    }
    return deciding;
}

std::optional<logic::DesignSet> failingTogether(model::Designs& designs, const verdict::Survey& survey) {
    const std::optional<Overall>& overall = survey.results.overall;
    if (!overall || !overall->result.explanation) {
        return std::nullopt;
    }
    try {
        return overall->result.verdict == Verdict::False ? designs.all : designs.space.any(survey.failing);
    } catch (const Interrupted&) {
        return std::nullopt;
    }
}

/// If the time has run out, the page does without.
void preferWholeSpace(verdict::Survey& survey) {
    model::Designs& designs = survey.checker->designs();
    const std::optional<logic::DesignSet> all = designs.spareDiagram();
    if (all && designs.space.nodesUnder(*all).size() <= mostNodesOfWholeSpace) {
        try {
            std::vector<logic::DesignSet> failing = survey.failing;
            std::ranges::for_each(failing, [&](logic::DesignSet& set) { set = designs.space.both(*all, set); });
            survey.failing = std::move(failing);
        } catch (const Interrupted&) {
            return;
        }
        designs.adoptSpareDiagram();
    }
}

void project(model::Designs& designs, Selection& selection) {
    selection.coversGuards = designs.tighten();
    if (selection.coversGuards) {
        selection.decisions = designs.mentioned();
        std::ranges::sort(selection.decisions);
    }
    const auto valuesIn = [&](logic::DesignSet set) {
        return selection.coversGuards ? designs.space.both(designs.all, set)
                                      : designs.solver()->project(set, selection.decisions, mostShownCombinations);
    };
    const std::optional<logic::DesignSet> all = valuesIn(logic::allDesigns);
    for (auto* sets : {&selection.failing, &selection.runs}) {
        for (std::optional<logic::DesignSet>& set : *sets) {
            set = all && set ? valuesIn(*set) : std::nullopt;
        }
    }
    selection.all = all;
}

} // namespace

Selection select(const model::PartialModel& model, verdict::Survey& survey) {
    Selection selection{.decisions = std::vector<logic::VariableId>(model.decisions.size())};
    std::iota(selection.decisions.begin(), selection.decisions.end(), 0);
    if (survey.checker) {
        preferWholeSpace(survey);
    }
    for (std::size_t index = 0; index < survey.failing.size(); ++index) {
        const bool isExact = survey.results.results[index].explanation.has_value();
        selection.failing.push_back(isExact ? std::optional(survey.failing[index]) : std::nullopt);
    }
    selection.failing.emplace_back();
    selection.runs.resize(survey.failing.size());
    if (!survey.checker) {
        return selection;
    }
    model::Designs& designs = survey.checker->designs();
    selection.failing.back() = failingTogether(designs, survey);
    for (std::size_t index = 0; index < survey.failing.size(); ++index) {
        selection.runs[index] = designsOfRun(model, designs, survey.results.results[index], survey.failing[index]);
    }
    if (designs.solver() == nullptr) {
        selection.all = designs.all;
        return selection;
    }
    selection.decisions = decidingDecisions(model, survey.results);
    try {
        project(designs, selection);
    } catch (const Interrupted&) {
        selection.all.reset();
    }
    selection.note = fmt::format("the design space is too large for a page, so this one holds only the {} of {} "
                                 "decisions that {}",
                                 selection.decisions.size(), model.decisions.size(),
                                 selection.coversGuards && selection.all ? "the behaviour and the properties mention"
                                                                         : "matter to a verdict");
    return selection;
}

} // namespace partialmodel::page
