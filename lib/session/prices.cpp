#include "session/prices.hpp"

#include <algorithm>
#include <cmath>

namespace partialmodel::session {
namespace {

/// The least power of ten that makes every weight whole.
double scaleFor(const model::Cost& cost) {
    constexpr double largestTotal = 2e15;
    double total = 0;
    for (const model::CostTerm& term : cost) {
        total += std::abs(term.weight);
    }
    for (double scale = 1; total * scale <= largestTotal; scale *= 10) {
        const auto isWhole = [&](const model::CostTerm& term) {
            const double scaled = term.weight * scale;
            return std::abs(scaled - std::round(scaled)) <= 1e-15 * std::abs(scaled);
        };
        if (std::ranges::all_of(cost, isWhole)) {
            return scale;
        }
    }
    throw InputError("the weights of the cost, with their decimals, add up to more than the limit of 15 digits");
}

} // namespace

Prices::Prices(const model::Cost& cost, logic::DesignSpace& space,
               const std::function<logic::DesignSet(logic::Formula)>& setOf)
    : scale(scaleFor(cost)), ofValues(space.order().size()) {
    for (const model::CostTerm& term : cost) {
        space.budget().tick(20);
        const std::int64_t weight = std::llround(term.weight * scale);
        const logic::DesignSet set = weight == 0 ? logic::noDesigns : setOf(term.when);
        if (logic::DesignSpace::isConstant(set)) {
            constant += set == logic::allDesigns ? weight : 0;
        } else if (!std::ranges::all_of(space.edges(set), logic::DesignSpace::isConstant,
                                        &logic::DesignSpace::Edge::child)) {
            combined.emplace_back(set, weight);
        } else {
            const logic::Interval domain = space.domain(space.variable(set));
            std::vector<std::int64_t>& prices = ofValues[space.variable(set)];
            prices.resize(domain.size());
            std::int64_t offset = 0;
            for (const logic::DesignSpace::Edge& edge : space.edges(set)) {
                const std::int64_t end = logic::Interval{domain.low, edge.high}.size();
                for (; edge.child == logic::allDesigns && offset < end; ++offset) {
                    prices[offset] += weight;
                }
                offset = end;
            }
        }
    }
}

double Prices::of(const logic::DesignSpace& space, const logic::Valuation& design) const {
    std::int64_t total = constant;
    for (logic::VariableId id = 0; id < design.size(); ++id) {
        total += ofValues[id].empty() ? 0 : ofValues[id][design[id] - space.domain(id).low];
    }
    for (const auto& [set, weight] : combined) {
        total += space.contains(set, design) ? weight : 0;
    }
    return static_cast<double>(total) / scale;
}

logic::Valuation Prices::cheapestValues(const logic::DesignSpace& space) const {
    logic::Valuation design;
    for (const std::vector<std::int64_t>& prices : ofValues) {
        design.push_back(space.domain(design.size()).low +
                         static_cast<int>(std::ranges::min_element(prices) - prices.begin()));
    }
    return design;
}

} // namespace partialmodel::session
