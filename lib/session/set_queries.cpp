#include "session/set_queries.hpp"

#include "constraints/design_solver.hpp"
#include "counting/counter.hpp"
#include "verdict/explanation.hpp"

#include <algorithm>
#include <cmath>

namespace partialmodel::session {

using logic::DesignSet;

SetQueries::SetQueries(const model::PartialModel& model, model::Designs& designs)
    : model_(model), designs_(designs), space_(designs.space) {}

SetQueries::~SetQueries() = default;

Explanation SetQueries::explain(DesignSet within, DesignSet failing) {
    if (within == logic::allDesigns) {
        return verdict::explain(model_, designs_,
                                designs_.solver() == nullptr ? space_.both(failing, designs_.all) : failing);
    }
    if (designs_.solver() == nullptr) {
        within = space_.both(within, designs_.all);
        return verdict::explainByDiagrams(model_, space_, space_.minus(within, failing), space_.both(within, failing));
    }
    logic::Formulas formulas = model_.network.formulas;
    std::vector<logic::Formula> constraints = model::constraintsOf(model_);
    constraints.push_back(space_.toFormula(within, formulas));
    constraints::DesignSolver solver(formulas, std::move(constraints), space_);
    return verdict::explainBySolver(model_, solver, space_, failing);
}

std::string SetQueries::count(DesignSet set, Budget::Clock::duration allowance) {
    if (designs_.solver() == nullptr) {
        return designs_.count(set);
    }
    if (!designs_.meets(set)) {
        return "0";
    }
    std::vector<bool> tested = logic::support(space_, set);
    const auto testedCount = std::ranges::count(tested, true);
    if (std::ranges::count_if(designs_.mentioned(), [&](logic::VariableId id) -> bool { return tested[id]; }) ==
        testedCount) {
        return designs_.count(set, allowance);
    }
    for (const logic::VariableId id : designs_.mentioned()) {
        tested[id] = true;
    }
    const Budget budget = space_.budget().withTimeLimit(allowance);
    try {
        if (tested != observed_) {
            counter_ = std::make_unique<counting::Counter>(model_.network.formulas, model::constraintsOf(model_),
                                                           space_, tested, usualTuning.constraints.counting, budget);
            observed_ = std::move(tested);
        }
        return counter_->count(set, budget);
    } catch (const Interrupted&) {
        return "";
    }
}

std::optional<std::string> SetQueries::describe(DesignSet set) {
    const DesignSet others = space_.complement(set);
    if (!designs_.meets(set)) {
        return "0";
    }
    return designs_.meets(others) ? explain(logic::allDesigns, others).fix : "1";
}

std::optional<logic::Valuation> SetQueries::sample(DesignSet set, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    logic::Valuation design = logic::sample(space_, logic::allDesigns, random);
    if (!designs_.meets(set)) {
        return std::nullopt;
    }
    if (designs_.solver() != nullptr) {
        return designs_.solver()->nearest(set, design, designs_.mentioned());
    }
    // The logarithm of the share of all valuations that a node accepts, since the share itself can be below 1e-308.
    std::unordered_map<DesignSet, double> share{{logic::noDesigns, -HUGE_VAL}, {logic::allDesigns, 0}};
    const auto weigh = [&](DesignSet node, std::vector<double>& weights) {
        double largest = -HUGE_VAL;
        for (const logic::DesignSpace::Edge& edge : space_.edges(node)) {
            largest = std::max(largest, share.at(edge.child));
        }
        const logic::Interval domain = space_.domain(space_.variable(node));
        double below = domain.low - 1.0;
        double sum = 0;
        weights.clear();
        for (const logic::DesignSpace::Edge& edge : space_.edges(node)) {
            sum += weights.emplace_back((edge.high - below) * std::exp(share.at(edge.child) - largest));
            below = edge.high;
        }
        return largest + std::log(sum / static_cast<double>(domain.size()));
    };
    set = space_.both(set, designs_.all);
    std::vector<double> weights;
    for (const DesignSet node : space_.nodesUnder(set)) {
        share.emplace(node, weigh(node, weights));
    }
    while (!logic::DesignSpace::isConstant(set)) {
        weigh(set, weights);
        const auto edges = space_.edges(set);
        const std::size_t at = std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(random);
        const int low = at == 0 ? space_.domain(space_.variable(set)).low : edges[at - 1].high + 1;
        design[space_.variable(set)] = std::uniform_int_distribution(low, edges[at].high)(random);
        set = edges[at].child;
    }
    return design;
}

} // namespace partialmodel::session
