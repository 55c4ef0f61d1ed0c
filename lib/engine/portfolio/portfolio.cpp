// Runs the schedule in "support/tuning.hpp".

#include "engine/batch.hpp"
#include "engine/portfolio/methods.hpp"
#include "engine/portfolio/race.hpp"

#include <cmath>
#include <map>
#include <utility>

namespace partialmodel::engine {
namespace {

using schedule::Allowance;
using schedule::Method;
using schedule::Row;

unsigned traitsOf(const Context& context) {
    const Task& task = context.task;
    double bits = 0;
    for (const model::Process& process : task.network().processes) {
        bits += std::log2(static_cast<double>(process.states.size()));
        for (const model::ProcessVariable& variable : process.variables) {
            bits += variable.type.bits;
        }
    }
    const bool isBounded = task.options().bound.has_value();
    const auto when = [](bool holds, schedule::Trait trait) { return holds ? unsigned{trait} : 0U; };
    return when(task.isSafety(), schedule::safety) | when(task.progress() != nullptr, schedule::progress) |
           when(task.violation() != nullptr, schedule::formula) | when(isBounded, schedule::bounded) |
           when(bits <= context.tuning().portfolio.mostBitsOfSmallNetwork, schedule::smallNetwork) |
           when(isBounded && task.steps() == Steps::Parallel, schedule::parallelBound) |
           when(task.wantsInvariant(), schedule::wantsInvariant) | when(task.isInvariant(), schedule::invariant) |
           when(task.violation() != nullptr && !task.isLiveness(), schedule::safetyFormula);
}

class Portfolio final : public Engine {
public:
    explicit Portfolio(const Context& context)
        : context_(context), task_(context.task), tuning_(context_.tuning().portfolio), traits_(traitsOf(context)) {
        for (const model::Process& process : task_.plainNetwork().processes) {
            transitions_ += process.transitions.size();
        }
        Batch* shared = context.shared->batch;
        batch_ = shared != nullptr && shared->serves(context) ? shared : &alone_.emplace(context, std::vector{&task_});
    }

    Answer ask(DesignSet designs) override {
        Answer answer = batch_->recall(task_, designs);
        answer.reason = answer.settled() ? "" : "no method of the schedule applies";
        batch_->turnTo(task_);
        if (std::exchange(asked_, designs) != designs || firstRow_ == 0) {
            firstRow_ = 0;
            quickTime_ = {};
        }
        for (auto row = tuning_.rows.begin() + std::exchange(firstRow_, 0);
             row != tuning_.rows.end() && !answer.settled();) {
            const std::ptrdiff_t first = row - tuning_.rows.begin();
            std::vector<const Row*> round;
            for (const int number = row->round; row != tuning_.rows.end() && row->round == number; ++row) {
                if ((traits_ & row->when) == row->when && (traits_ & row->unless) == 0) {
                    round.push_back(&*row);
                }
            }
            if (!round.empty()) {
                answer = run(round, designs);
                if (!answer.settled() && round.front()->allowance == Allowance::Unlimited &&
                    context_.budget().turnIsOver() && round.size() > 1) {
                    firstRow_ = first;
                    answer.isPaused = true;
                    context_.budget().check();
                    return answer;
                }
            }
        }
        if (answer.kind == Answer::Kind::Violated && !std::exchange(hasShownViolation_, true) &&
            has(schedule::smallNetwork) && !has(schedule::parallelBound)) {
            shortenFirstViolation(answer.trace);
        }
        if (answer.kind == Answer::Kind::Violated) {
            batch_->noteViolation(task_, {.kind = answer.kind, .trace = answer.trace, .engine = answer.engine});
        }
        return answer;
    }

private:
    bool has(schedule::Trait trait) const { return (traits_ & trait) != 0; }

    /// A method keeps what it has learnt from round to round, and from question to question.
    Worker& workerFor(Method method) {
        if (method == Method::FormulaWalks || method == Method::SharedInvariants) {
            return batch_->worker(method);
        }
        const auto make = [method](const Context& inner) { return makeMethod(method, inner); };
        return workers_.try_emplace(method, context_, make).first->second;
    }

    Answer run(const std::vector<const Row*>& round, DesignSet designs) {
        context_.budget().check();
        const Allowance allowance = round.front()->allowance;
        const auto start = Budget::Clock::now();
        Answer answer;
        if (round.size() == 1) {
            answer = workerFor(round.front()->method).ask(designs, budgetFor(allowance));
            answer.row = round.front();
        } else {
            // A race can be resumed, so it is the one thing that ends with the turn.
            const Budget& budget = context_.budget();
            if (allowance != Allowance::Unlimited || !budget.turnIsOver()) {
                answer = raceAll(round, designs,
                                 allowance == Allowance::Unlimited ? budget.withinTurn() : budgetFor(allowance));
            }
        }
        if (allowance == Allowance::QuickChecks) {
            quickTime_ = Budget::Clock::now() - start;
        } else if (allowance == Allowance::ForInvariant && !answer.settled()) {
            traits_ &= ~unsigned{schedule::wantsInvariant};
        }
        return answer;
    }

    Budget budgetFor(Allowance allowance) const {
        const Budget& budget = context_.budget();
        switch (allowance) {
        case Allowance::SmallSearch:
            return budget.withWorkLimit(tuning_.workForSmallSearch +
                                        (task_.network().processes.size() == 1 ? transitions_ : 0) *
                                            tuning_.workPerTransition);
        case Allowance::BriefWalks:
            return budget.withWorkLimit(tuning_.workForWalks + transitions_ * tuning_.walkingWorkPerTransition);
        case Allowance::QuickChecks: {
            // Under a bound they are the only source of proofs, and the answer must not depend on timing.
            const Tuning::Time each = has(schedule::smallNetwork) ? Tuning::Time()
                                      : has(schedule::progress)   ? tuning_.progressChecksPerTransition
                                                                  : tuning_.quickChecksPerTransition;
            return has(schedule::bounded)
                       ? budget
                       : budget.withTimeLimit(
                             tuning_.quickChecks +
                             each * static_cast<std::int64_t>(transitions_ * (has(schedule::invariant)
                                                                                  ? std::min(batch_->takeSetUpShares(),
                                                                                             tuning_.mostPooledChecks)
                                                                                  : 1)));
        }
        case Allowance::ForInvariant:
            return budget.withTimeLimit(
                std::min<Budget::Clock::duration>(tuning_.forInvariant, budget.timeLeft() / tuning_.shareForInvariant));
        case Allowance::Unlimited:
            break;
        }
        return budget;
    }

    Answer raceAll(const std::vector<const Row*>& round, DesignSet designs, const Budget& budget) {
        CoreLease cores(context_);
        std::vector<Racer> racers;
        for (const Row* row : round) {
            const bool isLate = row->method == Method::Ic3 && cores.limit() < std::ssize(round);
            racers.push_back({&workerFor(row->method),
                              row->method != Method::BmcForDeadlock && row->method != Method::FormulaWalks &&
                                  row->method != Method::Walks,
                              isLate                         ? tuning_.ic3Delay * quickTime_
                              : row->method == Method::Walks ? tuning_.walksDelay
                                                             : Budget::Clock::duration(),
                              row});
        }
        Answer answer = race(racers, designs, budget, cores, tuning_.turn);
        // A search may happen to prove what an unrolling can only bound, and the verdict must not depend on who wins.
        if (has(schedule::bounded) && answer.kind == Answer::Kind::Proved && !has(schedule::progress)) {
            answer.kind = Answer::Kind::NoneWithinBound;
            answer.invariant.reset();
        }
        return answer;
    }

    void shortenFirstViolation(Trace& trace) {
        Answer shorter =
            workerFor(Method::FullSearch)
                .ask(context_.space.only(trace.design), context_.budget().withWorkLimit(tuning_.workForShortestRun));
        if (shorter.kind == Answer::Kind::Violated) {
            trace = std::move(shorter.trace);
        }
    }

    Context context_;
    const Task& task_;
    const Tuning::Portfolio& tuning_;
    unsigned traits_;
    std::size_t transitions_ = 0;
    std::map<Method, Worker> workers_;
    std::optional<Batch> alone_;
    Batch* batch_;
    /// The last question and, if its turn ended in a race, the row at which it goes on.
    DesignSet asked_ = logic::noDesigns;
    std::ptrdiff_t firstRow_ = 0;
    Budget::Clock::duration quickTime_{};
    bool hasShownViolation_ = false;
};

} // namespace

std::unique_ptr<Engine> makePortfolio(const Context& context) {
    return std::make_unique<Portfolio>(context);
}

} // namespace partialmodel::engine
