#include "engine/walk/formula_walks.hpp"

#include "engine/explicit/explicit.hpp"
#include "engine/replay.hpp"
#include "engine/walk/random_walk.hpp"

namespace partialmodel::engine {
namespace {

constexpr std::uint32_t neverBefore = ~std::uint32_t{0};

/// 1, 2, 1, 4, 1, 2, 1, 8, ...: each length of walk gets the same share of the steps.
std::size_t lengthFactor(std::uint64_t walk) {
    return std::size_t{1} << std::countr_zero(walk);
}

} // namespace

using model::ActionId;
using model::Move;

FormulaWalks::FormulaWalks(const Context& context, const std::vector<const Task*>& tasks, Listener listener)
    : context_(context), tuning_(context.tuning().walks), listener_(std::move(listener)),
      scope_(context.space, context.universe), simulator_(context.task.plainNetwork(), context.space),
      enabled_(simulator_), scheduler_(enabled_, simulator_.network().actions.size(), random_), plan_(simulator_) {
    for (const Task* task : tasks) {
        undismissed_.push_back(&followers_.emplace_back(*task, scope_, random_));
    }
}

void FormulaWalks::dismiss(const Task& task) {
    std::erase_if(undismissed_, [&](const Follower* follower) { return &follower->task() == &task; });
}

void FormulaWalks::start(const Task& leader) {
    leader_ = &*std::ranges::find_if(followers_, [&](const Follower& other) { return &other.task() == &leader; });
    following_ = undismissed_;
    std::erase(following_, leader_);
    following_.push_back(leader_);
    const logic::Evaluation truth(leader.network().formulas, design_);
    for (Follower* follower : following_) {
        follower->start(design_, truth);
    }
    context_.budget().tick(simulator_.network().actions.size());
    enabled_.restart();
    found_.reset();
    run_.truncate(0);
    seeksLoops_ = std::ranges::any_of(following_, &Follower::needsLoops);
    visits_.assign(1, {0, neverBefore});
    lastVisits_.assign(1, 0);
    firstVisits_ = {};
    firstVisits_.findOrAdd(0, 0, [](std::uint32_t) { return false; });
    refusalsLeft_ = tuning_.mostRefusedLoops;
    leaderLooped_ = false;
}

std::optional<Trace> FormulaWalks::walk(const Task& leader, const logic::Valuation& design,
                                        const model::GlobalState* target) {
    if (leader_ == nullptr || design != design_) {
        simulator_.start(design_ = design);
    }
    start(leader);
    const std::uint64_t number = ++walksLed_[&leader];
    const std::size_t length = std::min(tuning_.leastSteps * lengthFactor(number), tuning_.mostSteps);
    // The first walk follows a plan, which gives a short run. Later ones mix plans and habits.
    const bool plans = target != nullptr || number == 1 || random_() % 2 == 0;
    const bool keepsHabit = random_() % 2 == 0;
    scheduler_.adopt(static_cast<Scheduler::Habit>(random_() % Scheduler::habits));
    if (plans && target == nullptr && number > 1 && random_() % 2 == 0) {
        wander(random_() % length);
    }
    for (std::size_t plansLeft =
             plans ? tuning_.plansPerWalk + std::bit_width(lengthFactor(number)) * tuning_.plansPerWalk / 2 : 0;
         plansLeft > 0 && goesOn(); --plansLeft) {
        if (!pursue(target)) {
            wander(1 + random_() % (std::size_t{1} << random_() % std::bit_width(length)));
        }
    }
    for (const std::size_t end = run_.size() + length; run_.size() < end && goesOn();) {
        wander(1 + random_() % length);
        if (!keepsHabit) {
            scheduler_.adopt(static_cast<Scheduler::Habit>(random_() % Scheduler::habits));
        }
    }
    finish();
    if (!found_ && leaderLooped_ && leader.fairness() == Fairness::Choice && length >= tuning_.stepsBeforeSearch) {
        const Trace prefix{design_, withObservers(*leader.violation(), run_)};
        found_ = violationAfter(context_.with(leader), prefix, length / 4);
    }
    return found_;
}

void FormulaWalks::wander(std::size_t steps) {
    for (; steps > 0 && goesOn(); --steps) {
        take(scheduler_.choose([&](ActionId action) { return leader_->allows(action); }));
    }
}

/// Takes those steps of a new plan that can be taken, and says whether there were any.
bool FormulaWalks::pursue(const model::GlobalState* target) {
    const std::vector<ltl::NodeId> wishes = leader_->wishes();
    plan_.measure(random_);
    const std::size_t processes = simulator_.state().size();
    for (std::size_t index = 0, first = random_(); target != nullptr && index < processes; ++index) {
        const auto id = static_cast<model::ProcessId>((first % processes + index) % processes);
        plan_.want(id, (*target)[id]);
    }
    planFor(wishes);
    const std::size_t before = run_.size();
    for (const auto& [action, move] : plan_.steps()) {
        if (goesOn() && enabled_.contains(action) && leader_->allows(action)) {
            take(action, move);
        }
    }
    return run_.size() > before && random_() % 8 != 0;
}

/// A conjunction costs the sum of its parts, and a disjunction about as much as its cheapest.
void FormulaWalks::planFor(const std::vector<ltl::NodeId>& wishes) {
    const ltl::Violation& violation = leader_->violation();
    std::vector<double> costs(violation.nodes.size());
    std::vector<std::uint32_t> choices(costs.size());
    for (ltl::NodeId id = 0; id < costs.size(); ++id) {
        const ltl::Node& node = violation.nodes[id];
        const auto chooseCheapest = [&](const std::vector<std::uint32_t>& options, auto costOf) {
            costs[id] = RelaxedPlan::unreachable;
            for (const std::uint32_t option : options) {
                if (const double cost = costOf(option) * static_cast<double>(4 + random_() % 8) / 8; cost < costs[id]) {
                    costs[id] = cost;
                    choices[id] = option;
                }
            }
        };
        const auto ofAction = [&](ActionId action) { return plan_.cost(action); };
        if (node.op == ltl::Op::Fluent && leader_->fluent(node) == node.negated) {
            const model::Fluent& fluent = violation.fluents[node.observer - violation.firstObserver];
            chooseCheapest(node.negated ? fluent.terminating : fluent.initiating, ofAction);
        } else if (node.op == ltl::Op::Actions && !node.negated) {
            chooseCheapest(node.actions, ofAction);
        } else if (node.op == ltl::Op::Or) {
            chooseCheapest(node.operands, [&](ltl::NodeId operand) { return costs[operand]; });
        } else if (node.op == ltl::Op::Rigid) {
            costs[id] =
                context_.space.contains(context_.space.of(node.condition), design_) ? 0 : RelaxedPlan::unreachable;
        } else if (node.op == ltl::Op::And) {
            for (const ltl::NodeId operand : node.operands) {
                costs[id] += costs[operand];
            }
        }
    }
    for (std::vector<ltl::NodeId> pending = wishes; !pending.empty();) {
        std::swap(pending.back(), pending[random_() % pending.size()]);
        const ltl::NodeId id = pending.back();
        const ltl::Node& node = violation.nodes[id];
        pending.pop_back();
        if (const double cost = std::exchange(costs[id], 0); cost == 0 || cost == RelaxedPlan::unreachable) {
            continue;
        }
        if (node.op == ltl::Op::And) {
            pending.insert(pending.end(), node.operands.begin(), node.operands.end());
        } else if (node.op == ltl::Op::Or) {
            pending.push_back(choices[id]);
        } else {
            plan_.want(choices[id]);
        }
    }
}

void FormulaWalks::take(ActionId action, std::optional<Move> wanted) {
    const std::span<const model::ProcessId> participants = simulator_.participants(action);
    context_.budget().tick(8 * participants.size() + following_.size() + enabled_.all().size() / 8);
    moves_.clear();
    for (std::size_t place = 0; place < participants.size(); ++place) {
        Move chosen;
        unsigned ways = 0;
        simulator_.forEachMove(action, place, [&](const Move& move) {
            if (++ways == 1 || move == wanted || (chosen != wanted && random_() % ways == 0)) {
                chosen = move;
            }
        });
        if (chosen.to != simulator_.state()[chosen.process] || chosen.effect != model::noEffect) {
            moves_.push_back(chosen);
        }
    }
    run_.append(action, moves_);
    std::uint64_t hash = visits_.back().first;
    for (const Move& move : moves_) {
        hash ^= seeksLoops_ ? simulator_.hashOf(move.process) : 0;
        enabled_.perform(move);
        hash ^= seeksLoops_ ? simulator_.hashOf(move.process) : 0;
    }
    std::erase_if(following_, [&](Follower* follower) {
        follower->follow(action);
        return follower->isViolated() ? (report(*follower, std::nullopt), true) : !follower->isAlive();
    });
    if (seeksLoops_ && !simulator_.inError()) {
        visits_.emplace_back(hash, neverBefore);
        lookForLoops();
    }
}

void FormulaWalks::lookForLoops() {
    const auto now = static_cast<std::uint32_t>(run_.size());
    const std::uint64_t hash = visits_.back().first;
    const std::uint32_t first =
        firstVisits_.findOrAdd(hash, now, [&](std::uint32_t step) { return visits_[step].first == hash; });
    lastVisits_.push_back(now);
    if (first == now) {
        return;
    }
    visits_.back().second = std::exchange(lastVisits_[first], now);
    std::erase_if(following_, [&](Follower* follower) {
        if (!follower->needsLoops() || refusalsLeft_ == 0) {
            return false;
        }
        // A long loop is the likelier to be fair, and to meet the premises. Such loops are tried at ever longer gaps.
        const Task& task = follower->task();
        if (task.isFairToThreads() || !follower->violation().premises.empty()) {
            const bool isDue = now >= tuning_.leastSteps << (tuning_.mostRefusedLoops - refusalsLeft_) >> 3U;
            std::uint32_t step = now;
            for (std::uint32_t earlier = now; isDue && earlier != neverBefore; earlier = visits_[earlier].second) {
                step = follower->closesLoop(earlier) ? earlier : step;
            }
            return step != now && report(*follower, step);
        }
        std::uint32_t step = visits_.back().second;
        for (int tried = 0; tried < tuning_.earlierVisits && step != neverBefore;
             ++tried, step = visits_[step].second) {
            if (follower->closesLoop(step)) {
                return report(*follower, step);
            }
        }
        return false;
    });
}

void FormulaWalks::finish() {
    const bool hasStopped = simulator_.inError() || enabled_.all().empty();
    for (Follower* follower : following_) {
        // The processes that the formula sees may be frozen, while the others run on.
        const bool mayBeFrozen =
            follower == leader_ && follower->task().fairness() != Fairness::None && run_.size() >= tuning_.leastSteps &&
            std::ranges::none_of(enabled_.all(), [&](ActionId action) { return leader_->violation().sees[action]; });
        if ((hasStopped || mayBeFrozen) && !(found_ && follower == leader_) && follower->stopViolates()) {
            report(*follower, std::nullopt);
        }
    }
}

bool FormulaWalks::report(Follower& follower, std::optional<std::size_t> loopStart) {
    const Task& task = follower.task();
    if (loopStart && task.fairness() == Fairness::Choice) {
        leaderLooped_ = leaderLooped_ || &follower == leader_;
        return false;
    }
    Trace trace{design_, withObservers(follower.violation(), run_), loopStart};
    model::Simulator simulator(task.network(), context_.space);
    const std::optional<Violation> violation = replay(task, trace, simulator);
    if (!violation) {
        refusalsLeft_ -= loopStart ? 1 : 0;
        return false;
    }
    trace = shortenFormula(task, std::move(trace), *violation, simulator);
    dismiss(task);
    listener_(task, trace);
    if (&follower == leader_) {
        found_ = std::move(trace);
    }
    return true;
}

} // namespace partialmodel::engine
