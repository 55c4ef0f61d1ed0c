#pragma once

#include "model/simulator.hpp"

#include <array>

namespace partialmodel::model {

/// Keeps the list of the actions that a simulator can take, at a cost for each step that depends only on the processes
/// that move. It counts, for each action, the participants that do not offer it.
class EnabledActions {
public:
    explicit EnabledActions(Simulator& simulator);

    /// Puts the simulator back at its start.
    void restart();
    void perform(const Move& move);

    /// The actions that can be taken now, unless the simulator is in ERROR.
    const std::vector<ActionId>& all() const { return offered_[offered_[1].empty() ? 0 : 1]; }
    bool contains(ActionId action) const {
        return refusals_[action] == 0 && (network_.actions[action].urgent || offered_[1].empty());
    }

private:
    void account(ProcessId id, int change);
    void setOffered(ActionId action, bool offered);

    Simulator& simulator_;
    const Network& network_;
    /// For each process and location, its transitions, but for those on actions that it offers everywhere.
    std::vector<std::vector<std::vector<const Transition*>>> watched_;
    /// For each action, the participants that do not offer it everywhere.
    std::vector<int> watchers_;
    std::vector<int> refusals_;
    /// The actions that all participants offer: the ordinary ones, and the urgent ones.
    std::array<std::vector<ActionId>, 2> offered_;
    std::vector<std::uint32_t> place_;
};

} // namespace partialmodel::model
