#include "archface/guard_space.hpp"

#include <numeric>

namespace partialmodel::archface {
namespace {

std::vector<logic::VariableId> lastFirst(const logic::Formulas& formulas) {
    std::vector<logic::VariableId> order(formulas.variableCount());
    std::iota(order.rbegin(), order.rend(), 0);
    return order;
}

} // namespace

GuardSpace::GuardSpace(logic::Formulas& formulas, const Budget& budget)
    : DesignSpace(formulas, lastFirst(formulas), budget), pool_(&formulas),
      converted_{{logic::noDesigns, logic::never}, {logic::allDesigns, logic::always}} {}

logic::Formula GuardSpace::formula(logic::DesignSet set) {
    for (std::vector pending{set}; !pending.empty();) {
        budget().tick();
        const logic::DesignSet next = pending.back();
        if (converted_.contains(next)) {
            pending.pop_back();
            continue;
        }
        const std::size_t waiting = pending.size();
        const auto cases = edges(next);
        for (const Edge& edge : cases) {
            if (!converted_.contains(edge.child)) {
                pending.push_back(edge.child);
            }
        }
        if (pending.size() == waiting) {
            // The cases of one child are told apart from the first's, which makes `x == 2` and `x != 2` one atom.
            const logic::DesignSet otherwise = cases[0].child;
            logic::Formula result = converted_.at(otherwise);
            for (std::size_t i = 1; i < cases.size(); ++i) {
                if (cases[i].child != otherwise) {
                    const logic::Formula values = pool_->within(variable(next), {cases[i - 1].high + 1, cases[i].high});
                    result = pool_->choose(values, converted_.at(cases[i].child), result);
                }
            }
            converted_.emplace(next, result);
        }
    }
    return converted_.at(set);
}

} // namespace partialmodel::archface
