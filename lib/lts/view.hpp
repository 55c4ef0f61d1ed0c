#pragma once

#include "lts/minimal.hpp"
#include "model/network.hpp"

#include <functional>

namespace partialmodel::lts {

/// Tells whether a guard holds in the design in hand.
using Holds = std::function<bool(logic::Formula)>;
using Labelling = std::function<Label(model::ActionId)>;

/// What a process reaches in one design, with all its ENDs as one. ERROR's origin is `model::errorState`.
Derived inDesign(const model::Process& process, const Holds& holds, const Labelling& labelOf, const Budget& budget);

/// A state's number in a process, where ERROR is no state. `error` may be `noState`.
constexpr model::StateId withoutError(State state, State error) {
    return state == error ? model::errorState : state - (state > error ? 1 : 0);
}

/// A process in all designs at once, with its states' numbers, and ERROR after them. An action is another label under
/// each guard, and so is being at an END; so what is equivalent here is equivalent in every design.
struct GuardedView {
    /// Stands for the action in the label of an END.
    static constexpr model::ActionId finishing = ~model::ActionId{0};
    struct Meaning {
        model::ActionId action;
        logic::Formula guard;
    };

    Lts lts;
    /// Of each label from `firstAction` on.
    std::vector<Meaning> meanings;
};

/// The `hidden` actions, which must be ascending, are `tau` where they have no guard, and else the first of them.
GuardedView withGuards(const model::Process& process, std::span<const model::ActionId> hidden, const Budget& budget);

} // namespace partialmodel::lts
