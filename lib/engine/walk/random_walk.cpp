#include "engine/walk/random_walk.hpp"

#include "engine/replay.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::engine {
namespace {

using namespace model;

constexpr std::uint32_t outOfReach = 1U << 20U;

} // namespace

RandomWalk::RandomWalk(const Context& context)
    : task_(context.task), network_(task_.network()), budget_(context.budget()), tuning_(context.tuning().walks),
      simulator_(network_, context.space), enabled_(simulator_), usualSteps_(tuning_.leastSteps) {
    for (const Process& process : network_.processes) {
        usualSteps_ += tuning_.stepsPerLocation * process.states.size();
    }
    usualSteps_ = std::min(usualSteps_, tuning_.mostSteps);
}

void RandomWalk::restart() {
    run_.truncate(0);
    enabled_.restart();
}

std::int64_t RandomWalk::plan(ActionId action) {
    const std::span<const ProcessId> participants = simulator_.participants(action);
    budget_.tick(8 * participants.size());
    moves_.clear();
    std::int64_t change = 0;
    for (std::size_t place = 0; place < participants.size(); ++place) {
        const ProcessId id = participants[place];
        const auto cost = [&](StateId state) -> std::int64_t {
            if (state == errorState) {
                return task_.isDeadlock() ? outOfReach : -std::int64_t{outOfReach};
            }
            return distance_.empty() ? 0 : distance_[id][state];
        };
        Move best;
        unsigned ties = 0;
        simulator_.forEachMove(action, place, [&](const Move& move) {
            if (ties == 0 || cost(move.to) <= cost(best.to)) {
                ties = ties > 0 && cost(move.to) == cost(best.to) ? ties + 1 : 1;
                best = ties == 1 || random_() % ties == 0 ? move : best;
            }
        });
        const StateId here = simulator_.state()[id];
        change += cost(best.to) - cost(here);
        if (best.to != here || best.effect != noEffect) {
            moves_.push_back(best);
        }
    }
    return change;
}

void RandomWalk::take(ActionId action) {
    run_.append(action, moves_);
    for (const Move& move : moves_) {
        enabled_.perform(move);
    }
}

bool RandomWalk::isPromising() const {
    const bool failed = simulator_.inError();
    return task_.isSafety() ? failed : !task_.isDeadlock() || (!failed && enabled_.all().empty());
}

std::optional<Trace> RandomWalk::conclude(const logic::Valuation& design) {
    Trace trace{design, run_};
    const std::optional<Violation> violation = replay(task_, trace, simulator_);
    if (!violation) {
        return std::nullopt;
    }
    trace = shorten(trace, *violation, simulator_);
    const std::optional<unsigned> bound = task_.options().bound;
    return bound && trace.run.size() > *bound ? std::nullopt : std::optional(std::move(trace));
}

std::optional<Trace> RandomWalk::wander(const logic::Valuation& design, std::size_t steps,
                                        const std::vector<bool>& avoided) {
    distance_.clear();
    simulator_.start(design, avoided);
    std::optional<Trace> best;
    for (int walk = 0; walk < (best ? tuning_.toImprove : tuning_.beforeGivingUp); ++walk) {
        for (restart(); run_.size() < steps && canMove();) {
            const ActionId action = enabled_.all()[random_() % enabled_.all().size()];
            plan(action);
            take(action);
        }
        if (!isPromising()) {
            continue;
        }
        if (std::optional<Trace> found = conclude(design); found && (!best || found->run.size() < best->run.size())) {
            best = std::move(found);
            steps = run_.size();
        }
        if (!avoided.empty()) {
            simulator_.start(design, avoided);
        }
    }
    return best;
}

void RandomWalk::measureDistances(const GlobalState& target) {
    distance_.clear();
    for (ProcessId id = 0; id < target.size(); ++id) {
        const Process& process = network_.processes[id];
        budget_.tick(process.transitions.size());
        std::vector<std::vector<StateId>> sources(process.states.size());
        for (const Transition& t : process.transitions) {
            if (t.to != errorState && simulator_.holds(t.guard)) {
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

std::optional<Trace> RandomWalk::approach(const logic::Valuation& design, const GlobalState& target) {
    simulator_.start(design);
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

std::optional<Trace> RandomWalk::descend(const logic::Valuation& design) {
    restart();
    // Each sweep takes every action that helps. When none does, the least harmful one leads out of the local minimum.
    std::vector<ActionId> sweep;
    for (std::size_t tried = 0; tried < usualSteps_ && canMove(); tried += sweep.size()) {
        sweep = enabled_.all();
        std::ranges::sort(sweep);
        const std::size_t before = run_.size();
        const std::uint64_t noise = random_() % 16 == 0 ? 128 : 16;
        std::pair<std::int64_t, ActionId> leastHarm{std::numeric_limits<std::int64_t>::max(), 0};
        for (const ActionId action : sweep) {
            if (enabled_.contains(action) && !simulator_.inError()) {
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
    return isPromising() ? conclude(design) : std::nullopt;
}

std::unique_ptr<Engine> makeWalks(const Context& context) {
    class Walks final : public Engine {
    public:
        explicit Walks(const Context& context) : space_(context.space), walks_(context) {}

        Answer ask(DesignSet designs) override {
            while (true) {
                space_.budget().tick(space_.order().size() + 256);
                if (std::optional<Trace> trace = walks_.wander(logic::sample(space_, designs, random_))) {
                    return foundByWalk(std::move(*trace));
                }
            }
        }

    private:
        logic::DesignSpace& space_;
        RandomWalk walks_;
        std::mt19937_64 random_;
    };
    return std::make_unique<Walks>(context);
}

Answer foundByWalk(Trace trace) {
    Answer answer = Answer::violated(std::move(trace));
    answer.engine = "walk";
    return answer;
}

} // namespace partialmodel::engine
