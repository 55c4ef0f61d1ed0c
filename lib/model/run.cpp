#include "model/run.hpp"

#include <algorithm>

namespace partialmodel::model {

Simulator::Simulator(const Network& network, const logic::Valuation& design)
    : network_(network), truth_(network.formulas, design), participants_(network.participants()) {
    for (ActionId action = 0; action < network.actions.size(); ++action) {
        if (network.actions[action].urgent) {
            urgent_.push_back(action);
        }
    }
    for (const Process& process : network.processes) {
        const auto start = std::ranges::find_if(process.starts, std::cref(truth_), &Start::guard);
        if (start == process.starts.end()) {
            throw std::logic_error(process.name + " has no start in this design");
        }
        state_.push_back(start->state);
    }
    target_ = state_;
}

void Simulator::jumpTo(GlobalState state) {
    state_ = target_ = std::move(state);
    inError_ = std::ranges::count(state_, errorState) > 0;
}

bool Simulator::offers(ProcessId process, ActionId action) const {
    return std::ranges::any_of(network_.processes[process].leaving(state_[process], action), std::cref(truth_),
                               &Transition::guard);
}

bool Simulator::allOffer(ActionId action) const {
    return std::ranges::all_of(participants_[action], [&](ProcessId process) { return offers(process, action); });
}

bool Simulator::isPreempted(ActionId action) const {
    return !network_.actions[action].urgent &&
           std::ranges::any_of(urgent_, [&](ActionId other) { return allOffer(other); });
}

bool Simulator::stopped() const {
    for (ActionId action = 0; !inError_ && action < participants_.size(); ++action) {
        if (allOffer(action)) {
            return false;
        }
    }
    return true;
}

bool Simulator::atEnd(ProcessId process) const {
    return !inError_ && truth_(network_.processes[process].states[state_[process]].finished);
}

bool Simulator::finished() const {
    for (ProcessId process = 0; process < state_.size(); ++process) {
        if (network_.processes[process].mustFinish && !atEnd(process)) {
            return false;
        }
    }
    return network_.canFinish && !inError_;
}

bool Simulator::take(const Run::Step& step) {
    const std::vector<ProcessId>& involved = participants_.at(step.action);
    bool allowed = !inError_ && !isPreempted(step.action);
    for (const Move& move : step.moves) {
        allowed = allowed && std::ranges::binary_search(involved, move.process);
        target_.at(move.process) = move.to;
    }
    for (const ProcessId process : involved) {
        const auto leadsThere = [&](const Transition& t) { return t.to == target_[process] && truth_(t.guard); };
        allowed = allowed &&
                  std::ranges::any_of(network_.processes[process].leaving(state_[process], step.action), leadsThere);
    }
    for (const Move& move : step.moves) {
        state_[move.process] = target_[move.process] = allowed ? move.to : state_[move.process];
        inError_ = inError_ || state_[move.process] == errorState;
    }
    return allowed;
}

} // namespace partialmodel::model
