#include "api/lts_compare.hpp"
#include "api/model_data.hpp"
#include "api/model_pair.hpp"
#include "lts/guarded_bisimulation.hpp"
#include "lts/refinement.hpp"
#include "verdict/explanation.hpp"

#include <fmt/format.h>

namespace partialmodel {
namespace api {
namespace {

/// Throws `InputError` if it has none.
bool hasOneDesign(const model::PartialModel& model, const Budget& budget) {
    model::Designs designs(model, budget, model::Holder::Either);
    model::requireConsistent(model, designs);
    return std::ranges::all_of(designs.possibleValues(), [](const logic::ValueSet& values) {
        return values.size() == 1 && values[0].size() == 1;
    });
}

class DesignComparer {
public:
    using DesignSet = logic::DesignSet;

    DesignComparer(const model::PartialModel& first, const model::PartialModel& second, const CompareOptions& options,
                   bool sharing, const Budget& budget)
        : first_(first), second_(second), options_(options), budget_(budget), pair_(first, second, sharing, budget),
          designs_(pair_.both, budget, model::Holder::Either), space_(designs_.space) {}

    DesignComparison run(const Tuning::Comparing& tuning) {
        if (designs_.all == logic::noDesigns) {
            throw InputError(fmt::format("Inconsistent: no design satisfies the constraints of both {} and {}",
                                         first_.system, second_.system));
        }
        // `minimal` and the like are defined on one design's whole state space.
        const bool isModified = first_.modifier != model::Modifier::None || second_.modifier != model::Modifier::None;
        const bool goesByCase =
            isModified || first_.network.program || second_.network.program || hasAtMost(tuning.mostCases);
        DesignSet failing = goesByCase ? failingByCase() : failingAtOnce();
        failing = space_.both(failing, designs_.all);
        const std::optional<logic::Valuation> holds = designs_.first(space_.complement(failing));
        const std::optional<logic::Valuation> fails = designs_.first(failing);
        if (!shown_) {
            compareAndKeep(fails ? *fails : *holds);
        }
        if (shown_->second.related == fails.has_value()) {
            throw std::logic_error("the comparison of one design contradicts that of all designs");
        }

        DesignComparison result{.verdict = !fails   ? Verdict::True
                                           : !holds ? Verdict::False
                                                    : Verdict::Maybe,
                                .designs = designs_.count(logic::allDesigns, briefCountAllowance),
                                .explanation = verdict::explain(pair_.both, designs_, failing),
                                .comparison = shown_->second};
        if (result.explanation.holdsIn.empty() && !result.designs.empty()) {
            result.explanation.holdsIn = designs_.count(space_.complement(failing), briefCountAllowance);
        }
        if (holds) {
            result.witness = model::named(pair_.both, *holds);
        }
        if (fails) {
            result.counterexample = model::named(pair_.both, shown_->first);
        }
        return result;
    }

private:
    /// A case is the designs that agree on every decision that a guard mentions.
    DesignSet caseOf(const logic::Valuation& design) {
        std::vector<DesignSet> values;
        for (logic::VariableId decision = 0; decision < design.size(); ++decision) {
            if (mentioned_[decision]) {
                values.push_back(space_.within(decision, {design[decision], design[decision]}));
            }
        }
        return space_.all(std::move(values));
    }

    bool hasAtMost(std::size_t cases) {
        DesignSet left = logic::allDesigns;
        for (; cases > 0 && designs_.meets(left); --cases) {
            left = space_.minus(left, caseOf(*designs_.first(left)));
        }
        return !designs_.meets(left);
    }

    DesignSet failingByCase() {
        DesignSet failing = logic::noDesigns;
        std::size_t compared = 0;
        for (DesignSet left = logic::allDesigns; designs_.meets(left);) {
            const logic::Valuation design = *designs_.first(left);
            const DesignSet sameCase = caseOf(design);
            failing = compareAndKeep(design) ? failing : space_.either(failing, sameCase);
            left = space_.minus(left, sameCase);
            budget_.report([&, number = ++compared] { return fmt::format("compared {} designs", number); });
        }
        return failing;
    }

    DesignSet failingAtOnce() {
        logic::Scope scope(space_, designs_.all);
        lts::GuardedGraph graph(scope);
        lts::Labels labels;
        const lts::GuardedGraph::Places one = graph.add(pair_.networks[0], pair_.both.network.formulas, labels);
        const lts::GuardedGraph::Places other = graph.add(pair_.networks[1], pair_.both.network.formulas, labels);
        const Relation relation = options_.relation;
        if (relation == Relation::Strong || relation == Relation::Weak) {
            return lts::designsWithoutBisimulation(graph, one, other, relation);
        }
        const DesignSet failing = lts::designsWithoutRefinement(graph, one, other, relation);
        return options_.refines ? failing
                                : space_.either(failing, lts::designsWithoutRefinement(graph, other, one, relation));
    }

    /// Returns whether the systems are related in this design.
    bool compareAndKeep(const logic::Valuation& design) {
        Comparison comparison = compareOneDesign(first_, second_, pair_.split(design), options_, budget_);
        const bool related = comparison.related;
        if (!shown_ || (shown_->second.related && !related)) {
            shown_.emplace(design, std::move(comparison));
        }
        return related;
    }

    const model::PartialModel& first_;
    const model::PartialModel& second_;
    CompareOptions options_;
    const Budget& budget_;
    ModelPair pair_;
    std::vector<bool> mentioned_ = model::mentionedDecisions(pair_.both.network, {});
    model::Designs designs_;
    logic::DesignSpace& space_;
    /// The first design that was seen to fail, or else the first that was compared.
    std::optional<std::pair<logic::Valuation, Comparison>> shown_;
};

} // namespace

DesignComparison compareAllDesigns(const model::PartialModel& first, const model::PartialModel& second,
                                   const CompareOptions& options, const Budget& budget,
                                   const Tuning::Comparing& tuning) {
    if (options.refines && options.relation != Relation::Trace && options.relation != Relation::Failures) {
        throw InputError("refinement is by traces or by stable failures, and not by a bisimulation");
    }
    const bool isFirstSettled = hasOneDesign(first, budget);
    const bool isSecondSettled = hasOneDesign(second, budget);
    return DesignComparer(first, second, options, !isFirstSettled || !isSecondSettled, budget).run(tuning);
}

} // namespace api

DesignComparison compareDesigns(const Model& first, const Model& second, const CompareOptions& options,
                                const Control& control) {
    return api::compareAllDesigns(first.data().model, second.data().model, options, Budget(control));
}

} // namespace partialmodel
