// Processes meet only in shared actions. So if each can get through its share of them on its own, with any private
// steps in between, the network can too. Leaving a way out only makes the set of designs smaller.

#include "certify/verify/replay.hpp"

#include <algorithm>
#include <deque>

namespace partialmodel::proof {
namespace {

using namespace model;
using logic::Formula;

/// For each state that a process may have got to, the designs in which it has.
using Places = std::map<StateId, Formula>;

constexpr int mostVisits = 3;
constexpr std::size_t mostPlaces = 256;

class Follower {
public:
    Follower(const Subject& subject, const Replayed& run, logic::Formulas& formulas, const Budget& budget)
        : subject_(subject), processes_(subject.network.processes), run_(run), formulas_(formulas), budget_(budget),
          places_(processes_.size()) {}

    Formula follow() {
        for (ProcessId id = 0; id < processes_.size(); ++id) {
            for (const Start& start : processes_[id].starts) {
                add(places_[id], start.state, start.guard);
            }
        }
        const bool fails = std::ranges::count(run_.last, errorState) > 0;
        for (std::size_t step = 0; step < run_.actions.size(); ++step) {
            const ActionId action = run_.actions[step];
            const bool isFailure = fails && step + 1 == run_.actions.size();
            for (const ProcessId id : subject_.participants[action]) {
                if (isFailure || !isPrivate(action)) {
                    take(id, action, isFailure && run_.last[id] == errorState);
                }
            }
        }
        if (!fails) {
            keepStuck();
        }
        std::vector<Formula> arrived;
        for (const Places& places : places_) {
            std::vector<Formula> ways;
            std::ranges::transform(places, std::back_inserter(ways), &Places::value_type::second);
            arrived.push_back(formulas_.any(ways));
        }
        return formulas_.all(arrived);
    }

private:
    bool isPrivate(ActionId action) const { return subject_.participants[action].size() == 1; }

    /// Returns whether the formula for the state changed.
    bool add(Places& places, StateId state, Formula designs) {
        budget_.tick(16);
        if (designs == logic::never || (places.size() == mostPlaces && !places.contains(state))) {
            return false;
        }
        Formula& known = places.emplace(state, logic::never).first->second;
        const Formula before = known;
        return (known = formulas_.either(known, designs)) != before;
    }

    void takePrivateSteps(ProcessId id) {
        Places& places = places_[id];
        std::deque<StateId> pending;
        std::ranges::transform(places, std::back_inserter(pending), &Places::value_type::first);
        for (std::map<StateId, int> visits; !pending.empty(); pending.pop_front()) {
            const StateId from = pending.front();
            if (++visits[from] > mostVisits) {
                continue;
            }
            for (const Transition& t : processes_[id].leaving(from)) {
                if (isPrivate(t.action) && t.to != errorState && t.to != from &&
                    add(places, t.to, formulas_.both(places[from], t.guard)) &&
                    std::ranges::count(pending, t.to) == 0) {
                    pending.push_back(t.to);
                }
            }
        }
    }

    void take(ProcessId id, ActionId action, bool intoError) {
        takePrivateSteps(id);
        Places next;
        for (const auto& [state, designs] : places_[id]) {
            for (const Transition& t : processes_[id].leaving(state, action)) {
                if ((t.to == errorState) == intoError) {
                    add(next, t.to, formulas_.both(designs, t.guard));
                }
            }
        }
        places_[id] = std::move(next);
    }

    /// A participant that refuses the action at the end of the run, in every design if there is such a one.
    ProcessId refuserOf(ActionId action) const {
        std::optional<ProcessId> refuser;
        for (const ProcessId id : subject_.participants[action]) {
            const std::span<const Transition> choices = processes_[id].leaving(run_.last[id], action);
            if (choices.empty() ||
                (!refuser && std::ranges::none_of(choices, std::cref(run_.truth), &Transition::guard))) {
                refuser = id;
            }
        }
        return refuser.value();
    }

    /// Each action must still be refused by the same process, and one that has not finished must still not have.
    void keepStuck() {
        std::vector<ProcessId> refusers(subject_.participants.size());
        for (ActionId action = 0; action < refusers.size(); ++action) {
            refusers[action] = refuserOf(action);
        }
        bool mayFinish = subject_.network.canFinish;
        for (ProcessId id = 0; id < processes_.size(); ++id) {
            const Process& process = processes_[id];
            const bool holdsUp = mayFinish && process.mustFinish && !run_.truth(process.states[run_.last[id]].finished);
            mayFinish = mayFinish && !holdsUp;
            takePrivateSteps(id);
            for (auto& [state, designs] : places_[id]) {
                std::vector<Formula> rules{designs, holdsUp ? !process.states[state].finished : logic::always};
                for (const Transition& t : process.leaving(state)) {
                    rules.push_back(refusers[t.action] == id ? !t.guard : logic::always);
                }
                designs = formulas_.all(rules);
            }
        }
    }

    const Subject& subject_;
    const std::vector<Process>& processes_;
    const Replayed& run_;
    logic::Formulas& formulas_;
    const Budget& budget_;
    std::vector<Places> places_;
};

} // namespace

Formula withOtherPrivateSteps(const Subject& subject, const Replayed& run, logic::Formulas& formulas,
                              const Budget& budget) {
    return Follower(subject, run, formulas, budget).follow();
}

} // namespace partialmodel::proof
