#include "engine/explicit.hpp"
#include "engine/lane.hpp"
#include "engine/prover.hpp"
#include "engine/replay.hpp"

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

namespace partialmodel::engine {
namespace {

/// A few milliseconds, in which a small model is searched to its end.
constexpr std::size_t workForSmallModels = 400'000;
constexpr std::size_t workPerTransition = 32;
/// No network with more local states than this, in bits, is taken for small.
constexpr double mostSmallBits = 64;
/// A progress check that nobody asked for by name must not hold up the others' output for long.
constexpr std::size_t bytesForUnaskedProgress = std::size_t{192} << 20U;

bool mayBeSmall(const model::Network& network) {
    double bits = 0;
    for (const model::Process& process : network.processes) {
        bits += std::log2(static_cast<double>(process.states.size()));
    }
    return bits <= mostSmallBits;
}

std::size_t countTransitions(const model::Network& network) {
    std::size_t count = 0;
    for (const model::Process& process : network.processes) {
        count += process.transitions.size();
    }
    return count;
}

bool canReachError(const model::Network& network) {
    return std::ranges::any_of(network.processes, [](const model::Process& process) {
        return std::ranges::count(process.transitions, model::errorState, &model::Transition::to) > 0;
    });
}

/// Looks for deadlocks by unrolling, since one that misses a goal refutes progress.
class DeadlockHunter final : public Engine {
public:
    explicit DeadlockHunter(const Context& context)
        : context_(context), task_(context.task.network(), deadlock_, context.task.options()),
          bmc_(makeBmc({task_, context.space, context.universe})) {}

    Answer ask(DesignSet designs) override {
        Answer answer = bmc_->ask(designs);
        const bool refutes =
            answer.kind == Answer::Kind::Violated && replay(context_.task, answer.trace, context_.space);
        return refutes ? answer : Answer::unknown("no deadlock refutes it");
    }

private:
    Context context_;
    model::Property deadlock_{"deadlock", model::DeadlockFreedom{}};
    Task task_;
    std::unique_ptr<Engine> bmc_;
};

/// Tries what is cheap on this thread, then races the complete engines.
class Portfolio final : public Engine {
public:
    explicit Portfolio(const Context& context)
        : context_(context), task_(context.task), mayBeSmall_(mayBeSmall(task_.network())),
          transitions_(countTransitions(task_.network())), skirmish_(context, makeSkirmish),
          shortest_(context, [](const Context& inner) { return makeExplicit(inner); }),
          search_(context, [this](const Context& inner) { return makeSearch(inner); }),
          induction_(context, makeInduction),
          third_(context, [this](const Context& inner) { return makeThird(inner); }) {}

    Answer ask(DesignSet designs) override {
        const Budget& budget = context_.space.budget();
        if (task_.isSafety() && !canReachError(task_.network())) {
            return {.kind = Answer::Kind::Proved, .engine = "static"};
        }
        Answer answer;
        if (mayBeSmall_) {
            // A single process is its own state space, however large.
            const std::size_t known = task_.network().processes.size() == 1 ? transitions_ : 0;
            answer = shortest_.ask(designs, budget.withWorkLimit(workForSmallModels + workPerTransition * known));
        }
        const auto beforeSkirmish = Budget::Clock::now();
        if (!answer.settled() && task_.violation() == nullptr) {
            answer = skirmish_.ask(designs, budgetForSkirmish());
        }
        if (!answer.settled()) {
            budget.check();
            answer = raceAll(designs, Budget::Clock::now() - beforeSkirmish);
        }
        if (answer.kind == Answer::Kind::Violated && !std::exchange(hasShownViolation_, true) && mayBeSmall_) {
            // The first violation is the one that people read.
            const DesignSet design = context_.space.only(answer.trace.design);
            Answer shorter = shortest_.ask(design, budget.withWorkLimit(5 * workForSmallModels));
            if (shorter.kind == Answer::Kind::Violated) {
                answer.trace = std::move(shorter.trace);
            }
        }
        return answer;
    }

private:
    /// The invariants can be hard to reason with, and then the race must not wait for them. Under a bound they are the
    /// only source of proofs, and the answer must not depend on timing.
    Budget budgetForSkirmish() const {
        using namespace std::chrono_literals;
        const Budget& budget = context_.space.budget();
        // No other engine can prove the progress of a large network.
        const auto perTransition = mayBeSmall_ ? 0us : task_.progress() != nullptr ? 2000us : 40us;
        const auto allowance = 20ms + perTransition * static_cast<std::int64_t>(transitions_);
        return task_.options().bound ? budget : budget.withTimeLimit(allowance);
    }

    Answer raceAll(DesignSet designs, Budget::Clock::duration skirmishTime) {
        const CheckOptions& options = task_.options();
        const unsigned threads = options.threads != 0 ? options.threads : std::thread::hardware_concurrency();
        std::vector<Racer> racers{{&search_}, {&third_, task_.progress() == nullptr}};
        if (!options.bound) {
            racers.push_back({&induction_});
            // Induction starts with pairs and traps, which take a few times as long as the skirmish did. IC3 needs
            // the pairs too, so it cannot win much sooner, and would only halve their share of a core.
            if (threads < racers.size() && task_.progress() == nullptr) {
                racers[1].lateBy = 3 * skirmishTime;
            }
        }
        Answer answer = race(racers, designs, context_.space.budget(), threads);
        // A search may happen to prove what an unrolling can only bound, and the verdict must not depend on who wins.
        if (options.bound && answer.kind == Answer::Kind::Proved && task_.progress() == nullptr) {
            answer.kind = Answer::Kind::NoneWithinBound;
        }
        return answer;
    }

    std::unique_ptr<Engine> makeSearch(const Context& inner) const {
        const CheckOptions& options = task_.options();
        SearchStyle style{options.reduce, context_.space.budget().memoryLimit() / 2};
        const model::Progress* progress = task_.progress();
        if (progress != nullptr && options.properties.empty() && !progress->goals.empty() &&
            progress->goals.front().unlessFinished && style.bytes > bytesForUnaskedProgress) {
            style.bytes = bytesForUnaskedProgress;
            style.whenFull =
                "the invariants do not settle it, and the state space is large; --property progress searches further";
        }
        return options.reduce ? makeCompositional(inner, style) : makeExplicit(inner, style);
    }

    std::unique_ptr<Engine> makeThird(const Context& inner) const {
        if (task_.progress() != nullptr) {
            return std::make_unique<DeadlockHunter>(inner);
        }
        return task_.options().bound ? makeBmc(inner) : makeIc3(inner);
    }

    Context context_;
    const Task& task_;
    bool mayBeSmall_;
    std::size_t transitions_;
    Lane skirmish_;
    Lane shortest_;
    Lane search_;
    Lane induction_;
    /// IC3, or whatever takes its place under a bound or for progress.
    Lane third_;
    bool hasShownViolation_ = false;
};

} // namespace

std::unique_ptr<Engine> makePortfolio(const Context& context) {
    // A search takes single actions, and cannot tell how many parallel steps they make.
    if (context.task.options().bound && context.task.steps() == Steps::Parallel) {
        return makeInduction(context);
    }
    return std::make_unique<Portfolio>(context);
}

} // namespace partialmodel::engine
