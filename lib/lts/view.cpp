#include "lts/view.hpp"

#include "support/hash.hpp"

#include <utility>

namespace partialmodel::lts {

Derived inDesign(const model::Process& process, const Holds& holds, const Labelling& labelOf, const Budget& budget) {
    Derived view;
    std::vector<State> numberOf(process.states.size(), noState);
    State end = noState;
    State error = noState;
    const auto numberOnce = [&](State& number, model::StateId state) {
        if (number == noState) {
            number = static_cast<State>(view.origin.size());
            view.origin.push_back(state);
        }
        return number;
    };
    const auto reach = [&](model::StateId state) {
        if (state == model::errorState) {
            return numberOnce(error, state);
        }
        if (numberOf[state] == noState && holds(process.states[state].finished)) {
            numberOf[state] = numberOnce(end, state);
        }
        return numberOnce(numberOf[state], state);
    };
    reach(std::ranges::find_if(process.starts, holds, &model::Start::guard)->state);
    for (State state = 0; state < view.origin.size(); ++state) {
        if (state == end || state == error) {
            view.lts.add(state == end ? endMark : errorMark, state);
        } else {
            for (const model::Transition& transition : process.leaving(view.origin[state])) {
                budget.tick(4);
                if (holds(transition.guard)) {
                    view.lts.add(labelOf(transition.action), reach(transition.to));
                }
            }
        }
        view.lts.closeState();
    }
    return view;
}

GuardedView withGuards(const model::Process& process, std::span<const model::ActionId> hidden, const Budget& budget) {
    GuardedView view;
    IndexTable table;
    const auto labelOf = [&](model::ActionId action, logic::Formula guard) {
        if (std::ranges::binary_search(hidden, action)) {
            if (guard == logic::always) {
                return tau;
            }
            action = hidden.front();
        }
        const auto fresh = static_cast<Label>(view.meanings.size());
        const Label found = table.findOrAdd(mix(mix(0, action), guard.code()), fresh, [&](Label label) {
            return view.meanings[label].action == action && view.meanings[label].guard == guard;
        });
        if (found == fresh) {
            view.meanings.push_back({action, guard});
        }
        return firstAction + found;
    };
    const auto error = static_cast<State>(process.states.size());
    auto next = process.transitions.begin();
    for (State state = 0; state < error; ++state) {
        for (; next != process.transitions.end() && next->from == state; ++next) {
            budget.tick(2);
            view.lts.add(labelOf(next->action, next->guard), next->to == model::errorState ? error : next->to);
        }
        if (process.states[state].finished != logic::never) {
            view.lts.add(labelOf(GuardedView::finishing, process.states[state].finished), state);
        }
        view.lts.closeState();
    }
    view.lts.add(errorMark, error);
    view.lts.closeState();
    return view;
}

} // namespace partialmodel::lts
