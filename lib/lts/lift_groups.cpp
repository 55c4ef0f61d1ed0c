#include "lts/grouping.hpp"
#include "lts/reduce.hpp"

#include <list>
#include <unordered_set>
#include <utility>

namespace partialmodel::lts {
namespace {

using model::errorState;
using model::StateId;
using model::Transition;

/// Takes the groups apart from the outermost inwards. Each turns its own steps into its members' steps, and inserts
/// the hidden steps that lead up to them. Those concern no other part, so they can go anywhere between its own.
class Lifter {
public:
    Lifter(const Grouping& grouping, const logic::Formulas& formulas, const logic::Valuation& design,
           const Budget& budget)
        : grouping_(grouping), holds_(formulas, design), budget_(budget), turns_(grouping.size()) {}

    void read(const model::Network& smaller, const model::Run& run) {
        const auto participants = smaller.participants();
        model::GlobalState state;
        for (const model::Process& process : smaller.processes) {
            state.push_back(startOf(process));
        }
        for (std::size_t at = 0; at < run.size(); ++at) {
            const auto step = steps_.insert(steps_.end(), {run[at].action});
            for (const model::Move& move : run[at].moves) {
                state[move.process] = move.to;
                endsInError_ = endsInError_ || move.to == errorState;
            }
            for (const model::ProcessId process : participants[step->action]) {
                turns_[grouping_.kept[process]].push_back({step, state[process]});
            }
        }
    }

    model::Run lift() {
        for (PartId part = grouping_.size(); part-- > 0;) {
            if (grouping_.isGroup(part)) {
                takeApart(part);
                continue;
            }
            for (const Turn& turn : turns_[part]) {
                turn.step->moves.push_back({part, turn.to});
            }
        }
        model::Run run;
        for (const Step& step : steps_) {
            run.append(step.action, step.moves);
        }
        return run;
    }

private:
    struct Step {
        model::ActionId action;
        std::vector<model::Move> moves;
    };
    using Place = std::list<Step>::iterator;
    /// A part's share of a step.
    struct Turn {
        Place step;
        StateId to;
    };

    StateId startOf(const model::Process& process) const {
        return std::ranges::find_if(process.starts, std::cref(holds_), &model::Start::guard)->state;
    }

    static StateId classOf(const Group& group, StateId state) {
        return state == errorState ? state : group.classOf[state];
    }

    bool isInert(const Group& group, const Transition& t) const {
        return group.hides(t.action) && classOf(group, t.to) == classOf(group, t.from) && holds_(t.guard);
    }

    void takeApart(PartId part) {
        const Group& group = grouping_.group(part);
        // A group that is not in use has no turns, and must not add any.
        if (!isInUse_.contains(part) && !std::ranges::binary_search(grouping_.kept, part)) {
            return;
        }
        isInUse_.insert(group.members.begin(), group.members.end());
        const model::Process& whole = group.product.process;
        StateId state = startOf(whole);
        for (const Turn& turn : std::exchange(turns_[part], {})) {
            const bool isHidden = group.hides(turn.step->action);
            if (isHidden && turn.to == classOf(group, state)) {
                steps_.erase(turn.step);
                continue;
            }
            const Transition* match = nullptr;
            advance(group, state, turn.step, [&](StateId from) {
                for (const Transition& t : isHidden ? whole.leaving(from) : whole.leaving(from, turn.step->action)) {
                    if (group.hides(t.action) == isHidden && classOf(group, t.to) == turn.to && holds_(t.guard)) {
                        match = &t;
                        break;
                    }
                }
                return match != nullptr;
            });
            if (match == nullptr) {
                throw std::logic_error("a step of a minimised group is none of its members");
            }
            turn.step->action = match->action;
            share(group, *match, turn.step);
            state = match->to;
        }
        // Only a state without inert steps is as stuck as its class.
        if (!endsInError_) {
            advance(group, state, steps_.end(), [&](StateId from) {
                return std::ranges::none_of(whole.leaving(from),
                                            [&](const Transition& t) { return isInert(group, t); });
            });
        }
    }

    /// Inserts before `place` the fewest inert steps that lead to a goal, if any do.
    void advance(const Group& group, StateId from, Place place, const std::function<bool(StateId)>& isGoal) {
        std::unordered_map<StateId, const Transition*> cameBy{{from, nullptr}};
        for (std::deque<StateId> waiting{from}; !waiting.empty(); waiting.pop_front()) {
            if (isGoal(waiting.front())) {
                std::vector<const Transition*> path;
                for (const Transition* t = cameBy[waiting.front()]; t != nullptr; t = cameBy[t->from]) {
                    path.push_back(t);
                }
                for (auto t = path.rbegin(); t != path.rend(); ++t) {
                    share(group, **t, steps_.insert(place, {(*t)->action}));
                }
                return;
            }
            for (const Transition& t : group.product.process.leaving(waiting.front())) {
                budget_.tick(8);
                if (isInert(group, t) && cameBy.try_emplace(t.to, &t).second) {
                    waiting.push_back(t.to);
                }
            }
        }
    }

    /// Gives each member that takes part in a transition of the product its turn.
    void share(const Group& group, const Transition& transition, Place step) {
        const std::size_t width = group.members.size();
        budget_.tick(8 * width);
        for (std::size_t at = 0; at < width; ++at) {
            const StateId from = group.product.locals[transition.from * width + at];
            std::optional<StateId> to;
            // The last is ERROR, where that is a choice.
            for (const Transition& t : grouping_.process(group.members[at]).leaving(from, transition.action)) {
                to = holds_(t.guard) ? t.to : to;
            }
            if (to) {
                turns_[group.members[at]].push_back(
                    {step, transition.to == errorState ? *to : group.product.locals[transition.to * width + at]});
            }
        }
    }

    const Grouping& grouping_;
    logic::Evaluation holds_;
    const Budget& budget_;
    std::list<Step> steps_;
    std::vector<std::vector<Turn>> turns_;
    std::unordered_set<PartId> isInUse_;
    bool endsInError_ = false;
};

} // namespace

model::Run MergedGroups::lift(const model::Run& run, const logic::Valuation& design, const Budget& budget) const {
    if (!smaller_) {
        return run;
    }
    Lifter lifter(*grouping_, smaller_->formulas, design, budget);
    lifter.read(*smaller_, run);
    return lifter.lift();
}

} // namespace partialmodel::lts
