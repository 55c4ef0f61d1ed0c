#include "verdict/rounds.hpp"

#include "engine/batch.hpp"
#include "engine/replay.hpp"
#include "support/temporary_budget.hpp"

#include <list>

namespace partialmodel::verdict {
namespace {

using Clock = Budget::Clock;
using engine::Answer;
using engine::Task;

struct Job {
    std::size_t index;
    Task task;
    /// Null once it has been reported.
    std::unique_ptr<Investigation> investigation;
    /// Whether it has had a turn since the batch learnt something about it.
    bool hasRecalled = false;
};

/// The open properties of one kind, as one.
struct Conjunction {
    std::vector<const Task*> parts;
    model::Property property;
    std::optional<Task> task;
    std::unique_ptr<Investigation> investigation;
    bool isGivenUp = false;
};

/// Each formula has its own copy of the network, so only so many properties are set up together.
struct Group {
    std::list<Job> jobs;
    std::optional<engine::Batch> batch;
    Conjunction invariants;
    Conjunction progress;
};

class Rounds {
public:
    Rounds(const Agenda& agenda, const FindingListener& listener)
        : agenda_(agenda), listener_(listener), tuning_(agenda.shared->tuning.rounds), open_(agenda.properties.size()),
          conjoins_(agenda.options.engine == EngineKind::Auto && !agenda.options.bound &&
                    !agenda.options.keepEvidence && !agenda.network.program) {}

    void run() {
        std::size_t transitions = 1;
        for (const model::Process& process : agenda_.network.processes) {
            transitions += process.transitions.size();
        }
        groupSize_ = std::clamp<std::size_t>(tuning_.mostTransitionsInGroup / transitions, 1, tuning_.largestGroup);
        for (std::size_t first = 0; first < agenda_.properties.size(); first += groupSize_) {
            setUp(groups_.emplace_back(), first);
            if (playRound(groups_.back())) {
                groups_.pop_back();
            }
        }
        while (!groups_.empty()) {
            const Clock::duration fairShare = agenda_.budget.timeLeft() / static_cast<std::int64_t>(open_ + 1);
            turn_ = std::max<Clock::duration>(tuning_.firstTurn,
                                              std::min({turn_ * tuning_.growth, fairShare, longestTurn}));
            for (auto group = groups_.begin(); group != groups_.end();) {
                group = playRound(*group) ? groups_.erase(group) : std::next(group);
            }
        }
    }

private:
    static constexpr Clock::duration longestTurn = std::chrono::hours(24);

    engine::Context contextOf(const Task& task, std::shared_ptr<const engine::Shared> shared) const {
        return {task, agenda_.designs.space, agenda_.designs.all, std::move(shared)};
    }

    void setUp(Group& group, std::size_t first) {
        std::vector<const Task*> tasks;
        for (std::size_t index = first; index < std::min(agenda_.properties.size(), first + groupSize_); ++index) {
            tasks.push_back(
                &group.jobs.emplace_back(Job{index, {agenda_.network, *agenda_.properties[index], agenda_.options}})
                     .task);
        }
        auto shared = std::make_shared<engine::Shared>(*agenda_.shared);
        shared->batch = &group.batch.emplace(contextOf(*tasks.front(), agenda_.shared), tasks);
        for (Job& job : group.jobs) {
            job.investigation = startInvestigation(contextOf(job.task, shared), agenda_.depth, &agenda_.designs);
        }
    }

    /// Says whether the group is done.
    bool playRound(Group& group) {
        const auto playKind = [&](bool isProgress) {
            for (Job& job : group.jobs) {
                if ((job.task.progress() != nullptr) == isProgress) {
                    play(group, job, turn_);
                    recall(group);
                }
            }
        };
        playKind(false);
        play(group, group.invariants, [](const Task& task) { return task.isInvariant(); });
        // Progress can need the whole state space, so it comes last. Its properties mostly hold or fail together.
        if (!play(group, group.progress, [](const Task& task) { return task.progress() != nullptr; }) ||
            turn_ >= tuning_.turnForLoneProgress ||
            agenda_.budget.timeLeft() < turn_ * static_cast<std::int64_t>(open_)) {
            playKind(true);
        }
        return std::ranges::none_of(group.jobs, [](const Job& job) { return job.investigation != nullptr; });
    }

    void recall(Group& group) {
        for (Job& job : group.jobs) {
            if (group.batch->isSettled(job.task) && !std::exchange(job.hasRecalled, true)) {
                play(group, job, tuning_.firstTurn);
            }
        }
    }

    bool proceed(Investigation& investigation, Clock::duration turn) {
        makeRoomFor(investigation);
        const auto start = Clock::now();
        const TemporaryBudget limited(agenda_.budget, open_ > 1 ? agenda_.budget.withTurn(turn) : agenda_.budget);
        const bool isDone = investigation.proceed();
        investigation.finding.statistics.seconds += std::chrono::duration<double>(Clock::now() - start).count();
        return isDone;
    }

    /// A search may take half of the memory. If the others leave too little, they start again at their next turn.
    void makeRoomFor(const Investigation& next) {
        try {
            agenda_.budget.reserve(agenda_.budget.memoryLimit() / 3 * 2);
        } catch (const Interrupted&) {
            const auto free = [&](const std::unique_ptr<Investigation>& other) {
                if (other && other.get() != &next) {
                    other->freeEngine();
                }
            };
            for (Group& group : groups_) {
                std::ranges::for_each(group.jobs, free, &Job::investigation);
                free(group.invariants.investigation);
                free(group.progress.investigation);
            }
        }
    }

    void play(Group& group, Job& job, Clock::duration turn) {
        if (job.investigation && proceed(*job.investigation, turn)) {
            --open_;
            group.batch->dismiss(job.task);
            Finding finding = std::move(job.investigation->finding);
            job.investigation.reset();
            listener_(job.index, job.task, std::move(finding));
        }
    }

    /// Says whether the conjunction is still being checked.
    bool play(Group& group, Conjunction& conjunction, bool (*belongs)(const Task&)) {
        std::vector<const Task*> parts;
        for (const Job& job : group.jobs) {
            if (job.investigation && belongs(job.task) && !group.batch->isSettled(job.task)) {
                parts.push_back(&job.task);
            }
        }
        if (!conjoins_ || conjunction.isGivenUp || parts.size() < 2 || agenda_.budget.expired()) {
            conjunction.investigation.reset();
            return false;
        }
        // A part that has been proved does no harm, and the search so far is kept.
        if (!conjunction.investigation ||
            std::ranges::any_of(conjunction.parts, [&](const Task* part) { return group.batch->isViolated(*part); })) {
            conjunction.investigation.reset();
            conjunction.parts = parts;
            conjunction.property = engine::conjunctionOf(parts);
            conjunction.task.emplace(agenda_.network, conjunction.property, agenda_.options);
            conjunction.investigation =
                startInvestigation(contextOf(*conjunction.task, agenda_.shared), Depth::Refute, &agenda_.designs);
        }
        if (!proceed(*conjunction.investigation, turn_ * static_cast<std::int64_t>(parts.size()))) {
            return true;
        }
        conjunction.isGivenUp = !passOn(group, conjunction, conjunction.investigation->finding);
        conjunction.investigation.reset();
        recall(group);
        return false;
    }

    /// Tells the batch what a finding says of the parts, and returns whether that is anything.
    bool passOn(Group& group, const Conjunction& conjunction, const Finding& finding) {
        bool isNews = false;
        Answer answer{.kind = Answer::Kind::Proved, .engine = finding.engine, .statistics = finding.statistics};
        for (const Task* part : conjunction.parts) {
            if (finding.fails == Satisfiable::Unsat) {
                group.batch->note(*part, agenda_.designs.all, answer);
                isNews = true;
            } else if (finding.counterexample && part->violation() != nullptr) {
                // A loop does not show which goals of progress its terminal set misses, so only invariants get here.
                answer.kind = Answer::Kind::Violated;
                answer.trace = {finding.counterexample->design,
                                withObservers(*part->violation(), finding.counterexample->run)};
                const TemporaryBudget unlimited(agenda_.budget, Budget({.memoryLimit = ~std::size_t{0}}));
                if (engine::replay(*part, answer.trace, agenda_.designs.space)) {
                    group.batch->note(*part, agenda_.designs.all, answer);
                    isNews = true;
                }
            }
        }
        return isNews;
    }

    const Agenda& agenda_;
    const FindingListener& listener_;
    const Tuning::Rounds& tuning_;
    std::size_t open_;
    /// A conjunction's proof has no evidence for its parts, and under a bound it is none.
    bool conjoins_;
    Clock::duration turn_ = tuning_.firstTurn;
    std::size_t groupSize_ = 1;
    std::list<Group> groups_;
};

} // namespace

void investigateInRounds(const Agenda& agenda, const FindingListener& listener) {
    Rounds(agenda, listener).run();
}

} // namespace partialmodel::verdict
