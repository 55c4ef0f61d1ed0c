#include "model/enabled_actions.hpp"

#include <utility>

namespace partialmodel::model {

EnabledActions::EnabledActions(Simulator& simulator)
    : simulator_(simulator), network_(simulator.network()), watchers_(network_.actions.size()),
      place_(watchers_.size()) {
    std::vector<std::size_t> offeredIn(watchers_.size());
    for (const Process& process : network_.processes) {
        simulator.space().budget().tick(process.transitions.size());
        const Transition* counted = nullptr;
        for (const Transition& t : process.transitions) {
            if (t.guard == logic::always && t.effect == noEffect &&
                (counted == nullptr || counted->from != t.from || counted->action != t.action)) {
                ++offeredIn[t.action];
                counted = &t;
            }
        }
        auto& watched = watched_.emplace_back(process.states.size());
        for (const Transition& t : process.transitions) {
            if (offeredIn[t.action] < watched.size()) {
                watched[t.from].push_back(&t);
            }
        }
        for (const ActionId action : process.alphabet) {
            watchers_[action] += std::exchange(offeredIn[action], 0) < watched.size() ? 1 : 0;
        }
    }
}

void EnabledActions::restart() {
    simulator_.restart();
    refusals_ = watchers_;
    offered_ = {};
    for (ActionId action = 0; action < refusals_.size(); ++action) {
        if (refusals_[action] == 0) {
            setOffered(action, true);
        }
    }
    for (ProcessId id = 0; id < watched_.size(); ++id) {
        account(id, -1);
    }
}

void EnabledActions::perform(const Move& move) {
    account(move.process, 1);
    simulator_.perform(move);
    if (move.to != errorState) {
        account(move.process, -1);
    }
}

/// Adds `change` to the refusals of each action that the process now offers.
void EnabledActions::account(ProcessId id, int change) {
    std::optional<ActionId> counted;
    for (const Transition* t : watched_[id][simulator_.state()[id]]) {
        if (t->action != counted && simulator_.allows(id, *t)) {
            counted = t->action;
            const bool wasOffered = refusals_[t->action] == 0;
            refusals_[t->action] += change;
            if (wasOffered || refusals_[t->action] == 0) {
                setOffered(t->action, !wasOffered);
            }
        }
    }
}

void EnabledActions::setOffered(ActionId action, bool offered) {
    std::vector<ActionId>& list = offered_.at(network_.actions[action].urgent ? 1 : 0);
    if (offered) {
        place_[action] = static_cast<std::uint32_t>(list.size());
        list.push_back(action);
    } else {
        place_[list.back()] = place_[action];
        list[place_[action]] = list.back();
        list.pop_back();
    }
}

} // namespace partialmodel::model
