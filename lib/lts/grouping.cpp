#include "lts/grouping.hpp"

#include "lts/bisimilar_states.hpp"
#include "lts/bisimulation.hpp"
#include "lts/view.hpp"

namespace partialmodel::lts {

void minimise(Group& group, logic::Formulas& formulas, const Budget& budget) {
    const model::Process& whole = group.product.process;
    const GuardedView view = withGuards(whole, group.hidden, budget);
    Quotient small = branchingQuotient(view.lts, Divergence::Kept, TauToError::Noticed, budget);
    const State error = small.classes.of.back();
    small.classes.of.pop_back();
    for (State& number : small.classes.of) {
        number = withoutError(number, error);
    }

    model::Process& result = group.result = outlineOf(whole);
    std::erase_if(result.alphabet, [&](model::ActionId action) { return group.hides(action); });
    result.starts = mergedStarts(whole, small.classes, formulas);
    result.states.resize(small.lts.size() - 1);
    for (State state = 0; state < small.lts.size(); ++state) {
        budget.tick(1 + 4 * small.lts.leaving(state).size());
        for (const Edge& edge : small.lts.leaving(state)) {
            // Divergence becomes a hidden loop, which keeps the state from being stuck.
            const auto [action, guard] = edge.label < firstAction
                                             ? GuardedView::Meaning{group.hidden.front(), logic::always}
                                             : view.meanings[edge.label - firstAction];
            if (action == GuardedView::finishing) {
                result.states[withoutError(state, error)].finished = guard;
            } else if (state != error) {
                result.transitions.push_back({withoutError(state, error), action, withoutError(edge.to, error), guard});
            }
        }
    }
    model::normalise(result, formulas);
    group.classOf = std::move(small.classes.of);
}

} // namespace partialmodel::lts
