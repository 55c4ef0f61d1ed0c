#include "engine/walker.hpp"

#include "engine/replay.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::engine {
namespace {

using namespace model;

constexpr std::uint32_t outOfReach = 1U << 20U;
constexpr std::size_t mostUsualSteps = 400'000;
constexpr int walksBeforeGivingUp = 2;
constexpr int walksToImprove = 6;

} // namespace

Walker::Walker(const Task& task, logic::DesignSpace& space)
    : task_(task), network_(task.network()), space_(space), participants_(network_.participants()),
      watchers_(participants_.size()), place_(participants_.size()) {
    std::vector<std::size_t> offeredIn(participants_.size());
    for (const Process& process : network_.processes) {
        space.budget().tick(process.transitions.size());
        const Transition* counted = nullptr;
        for (const Transition& t : process.transitions) {
            if (t.guard == logic::always &&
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
        usualSteps_ += 8 * process.states.size();
    }
    usualSteps_ = std::min(usualSteps_ + 200, mostUsualSteps);
}

void Walker::setEnabled(ActionId action, bool enabled) {
    std::vector<ActionId>& list = enabled_.at(network_.actions[action].urgent ? 1 : 0);
    if (enabled) {
        place_[action] = static_cast<std::uint32_t>(list.size());
        list.push_back(action);
    } else {
        place_[list.back()] = place_[action];
        list[place_[action]] = list.back();
        list.pop_back();
    }
}

/// Adds `change` to the refusals of each action that the process now offers.
void Walker::account(ProcessId id, int change) {
    std::optional<ActionId> counted;
    for (const Transition* t : watched_[id][state_[id]]) {
        if (t->action != counted && usable(t->guard)) {
            counted = t->action;
            const bool wasEnabled = refusals_[t->action] == 0;
            refusals_[t->action] += change;
            if (wasEnabled || refusals_[t->action] == 0) {
                setEnabled(t->action, !wasEnabled);
            }
        }
    }
}

void Walker::restart() {
    run_.truncate(0);
    inError_ = false;
    refusals_ = watchers_;
    enabled_ = {};
    for (ActionId action = 0; action < refusals_.size(); ++action) {
        if (refusals_[action] == 0) {
            setEnabled(action, true);
        }
    }
    state_.clear();
    for (const Process& process : network_.processes) {
        state_.push_back(std::ranges::find_if(process.starts, std::cref(*truth_), &Start::guard)->state);
        account(static_cast<ProcessId>(state_.size() - 1), -1);
    }
}

std::int64_t Walker::plan(ActionId action) {
    space_.budget().tick(8 * participants_[action].size());
    moves_.clear();
    std::int64_t change = 0;
    for (const ProcessId id : participants_[action]) {
        const auto cost = [&](StateId state) -> std::int64_t {
            if (state == errorState) {
                return task_.isDeadlock() ? outOfReach : -std::int64_t{outOfReach};
            }
            return distance_.empty() ? 0 : distance_[id][state];
        };
        std::optional<StateId> best;
        unsigned ties = 0;
        for (const Transition& t : network_.processes[id].leaving(state_[id], action)) {
            if (usable(t.guard) && (!best || cost(t.to) <= cost(*best))) {
                ties = best && cost(t.to) == cost(*best) ? ties + 1 : 1;
                best = ties == 1 || random_() % ties == 0 ? t.to : *best;
            }
        }
        change += cost(*best) - cost(state_[id]);
        if (*best != state_[id]) {
            moves_.push_back({id, *best});
        }
    }
    return change;
}

void Walker::take(ActionId action) {
    run_.append(action, moves_);
    for (const Move& move : moves_) {
        account(move.process, 1);
        state_[move.process] = move.to;
        if (move.to == errorState) {
            inError_ = true;
        } else {
            account(move.process, -1);
        }
    }
}

std::optional<Trace> Walker::conclude(const logic::Valuation& design) {
    const bool promising = task_.isSafety() ? inError_ : !task_.isDeadlock() || (!inError_ && choices().empty());
    if (!promising) {
        return std::nullopt;
    }
    Trace trace{design, run_};
    if (!replay(task_, trace, space_)) {
        return std::nullopt;
    }
    trace = shorten(task_, trace, space_);
    const std::optional<unsigned> bound = task_.options().bound;
    return bound && trace.run.size() > *bound ? std::nullopt : std::optional(std::move(trace));
}

void Walker::adopt(const logic::Valuation& design, const std::vector<bool>& avoided) {
    const logic::Formulas& formulas = network_.formulas;
    truth_.emplace(formulas, design);
    distance_.clear();
    avoided_.assign(formulas.size(), false);
    for (std::uint32_t index = 0; !avoided.empty() && index < formulas.size(); ++index) {
        const auto node = logic::Formula::ofNode(index);
        avoided_[index] = formulas.isAtom(node)
                              ? avoided[formulas.atom(node).variable]
                              : std::ranges::any_of(formulas.operands(node),
                                                    [&](logic::Formula part) { return avoided_[part.node()]; });
    }
}

std::optional<Trace> Walker::wander(const logic::Valuation& design, std::size_t steps,
                                    const std::vector<bool>& avoided) {
    adopt(design, avoided);
    std::optional<Trace> best;
    for (int walk = 0; walk < (best ? walksToImprove : walksBeforeGivingUp); ++walk) {
        for (restart(); run_.size() < steps && !inError_ && !choices().empty();) {
            const ActionId action = choices()[random_() % choices().size()];
            plan(action);
            take(action);
        }
        if (std::optional<Trace> found = conclude(design); found && (!best || found->run.size() < best->run.size())) {
            best = std::move(found);
            steps = run_.size();
        }
    }
    return best;
}

void Walker::measureDistances(const GlobalState& target) {
    distance_.clear();
    for (ProcessId id = 0; id < target.size(); ++id) {
        const Process& process = network_.processes[id];
        space_.budget().tick(process.transitions.size());
        std::vector<std::vector<StateId>> sources(process.states.size());
        for (const Transition& t : process.transitions) {
            if (t.to != errorState && usable(t.guard)) {
                sources[t.to].push_back(t.from);
            }
        }
        std::vector<std::uint32_t>& distance = distance_.emplace_back(sources.size(), outOfReach);
        distance[target[id]] = 0;
        std::vector<StateId> queue{target[id]};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            for (const StateId source : sources[queue[next]]) {
                if (distance[source] == outOfReach) {
                    distance[source] = distance[queue[next]] + 1;
                    queue.push_back(source);
                }
            }
        }
    }
}

std::optional<Trace> Walker::approach(const logic::Valuation& design, const GlobalState& target) {
    adopt(design, {});
    measureDistances(target);
    std::optional<Trace> trace = descend(design);
    if (trace || !task_.isSafety()) {
        return trace;
    }
    // The target may be unreachable only in parts that have nothing to do with the error.
    for (ProcessId id = 0; id < target.size(); ++id) {
        if (std::ranges::count(network_.processes[id].leaving(target[id]), errorState, &Transition::to) == 0) {
            std::ranges::fill(distance_[id], 0);
        }
    }
    return descend(design);
}

std::optional<Trace> Walker::descend(const logic::Valuation& design) {
    restart();
    // Each sweep takes every action that helps. When none does, the least harmful one leads out of the hollow.
    std::vector<ActionId> sweep;
    for (std::size_t tried = 0; tried < usualSteps_ && !inError_ && !choices().empty(); tried += sweep.size()) {
        sweep = choices();
        std::ranges::sort(sweep);
        const std::size_t before = run_.size();
        const std::uint64_t noise = random_() % 16 == 0 ? 128 : 16;
        std::pair<std::int64_t, ActionId> leastHarm{std::numeric_limits<std::int64_t>::max(), 0};
        for (const ActionId action : sweep) {
            const bool possible = refusals_[action] == 0 && (network_.actions[action].urgent || enabled_[1].empty());
            if (possible && !inError_) {
                const std::int64_t change = plan(action);
                if (change < 0) {
                    take(action);
                }
                leastHarm = std::min(leastHarm, {16 * change + static_cast<std::int64_t>(random_() % noise), action});
            }
        }
        if (run_.size() == before) {
            plan(leastHarm.second);
            take(leastHarm.second);
        }
    }
    return conclude(design);
}

} // namespace partialmodel::engine
