// Network invariants first. Then k-induction (Sheeran, Singh and Stålmarck, 2000): if no bad state is within k steps
// of the start, and no path of k good states leads to a bad one, then none is reachable. Asking that the path's states
// differ makes it complete.

#include "engine/bmc/bmc.hpp"
#include "engine/invariants/prover.hpp"

#include <map>

namespace partialmodel::engine {
namespace {

using logic::Formula;
using logic::Literal;
using Clock = Budget::Clock;

class InductiveStep {
public:
    InductiveStep(const Context& context, DesignSet designs, bool withLoops)
        : outer_(context.space.budget()), budget_(outer_), scope_(context.space, designs),
          circuit_(context.task, scope_),
          solver_(makeSolver(context.task.options().solver, logic::Workload::FewHardCalls, budget_)),
          unrolling_(circuit_, *solver_, encode::Unrolling::From::AnyState),
          bad_(withLoops ? circuit_.bad() : circuit_.badEnd), given_(context, circuit_, designs) {
        solver_->add({encode::encodeDesigns(context.space, designs, unrolling_.decisions(), *solver_)});
        addState();
    }

    /// The number of good states in the path.
    std::size_t length() const { return states_.size() - 1; }
    Statistics statistics() const { return sizeOf(*solver_, length()); }

    /// Lengthens the path by one, and says whether it can no longer end in a bad state. If the time runs out first, the
    /// answer is no, and the next call goes on at the same length.
    bool holdsWithOneMore(std::optional<Clock::duration> time) {
        budget_ = outer_;
        if (!undecided_) {
            encode::Frame& last = unrolling_.frame(length());
            last.require(!bad_);
            last.require(circuit_.moves);
            addState();
        }
        const Literal endsBadly = unrolling_.frame(length()).implying(bad_);
        const Budget limited = time ? outer_.withTimeLimit(*time) : outer_;
        for (undecided_ = true; undecided_; undecided_ = separateRepeatedStates()) {
            try {
                budget_ = limited;
                if (!solver_->solve({endsBadly})) {
                    return true;
                }
            } catch (const Interrupted&) {
                outer_.check();
                outer_.reserve(0);
                return false;
            }
            budget_ = outer_;
        }
        return false;
    }

    /// After a proof. Only a path of one good state makes the good states an inductive invariant.
    SharedInvariant invariant() const { return length() == 1 ? given_.asEvidence(!bad_) : nullptr; }

    /// The longest path that is known to be able to end in a bad state.
    std::size_t refutedLength() const { return length() - (undecided_ ? 1 : 0); }

private:
    void addState() {
        encode::Frame& frame = unrolling_.frame(states_.size());
        frame.require(given_.formula());
        std::vector<Literal>& bits = states_.emplace_back();
        for (const encode::Circuit::Latch& latch : circuit_.latches) {
            bits.push_back(frame.equivalent(latch.bit));
        }
    }

    /// Forbids only the repeats that the solver really uses.
    bool separateRepeatedStates() {
        std::map<std::vector<bool>, std::size_t> firstSeen;
        std::vector<std::pair<std::size_t, std::size_t>> repeats;
        for (std::size_t index = 0; index < states_.size(); ++index) {
            std::vector<bool> values;
            for (const Literal bit : states_[index]) {
                values.push_back(solver_->value(bit));
            }
            if (const auto [earlier, isNew] = firstSeen.emplace(std::move(values), index); !isNew) {
                repeats.emplace_back(earlier->second, index);
            }
        }
        for (const auto& [first, second] : repeats) {
            std::vector<Literal> differences;
            for (std::size_t bit = 0; bit < states_[first].size(); ++bit) {
                const Literal differs = differences.emplace_back(solver_->newVariable());
                solver_->add({-differs, states_[first][bit], states_[second][bit]});
                solver_->add({-differs, -states_[first][bit], -states_[second][bit]});
            }
            solver_->add(differences);
        }
        return !repeats.empty();
    }

    const Budget& outer_;
    Budget budget_;
    logic::Scope scope_;
    encode::Circuit circuit_;
    std::unique_ptr<logic::Solver> solver_;
    encode::Unrolling unrolling_;
    Formula bad_;
    GivenInvariant given_;
    std::vector<std::vector<Literal>> states_;
    bool undecided_ = false;
};

class Induction final : public Engine {
public:
    explicit Induction(const Context& context)
        : context_(context), tuning_(context.tuning().induction),
          invariants_(!context.task.network().program &&
                              (context.task.violation() == nullptr || context.task.isLiveness())
                          ? makeAllInvariants(context)
                          : nullptr) {}

    Answer ask(DesignSet designs) override {
        // After an interruption the same question comes again.
        Answer answer = invariants_ && designs != beyondInvariants_
                            ? invariants_->ask(designs)
                            : Answer::unknown("the network's invariants do not settle it");
        beyondInvariants_ = answer.settled() ? logic::noDesigns : designs;
        if (!answer.settled() && context_.task.progress() == nullptr) {
            answer = searchFairly(context_, [&](bool withLoops) { return induct(designs, withLoops); });
        }
        return answer;
    }

private:
    Answer induct(DesignSet designs, bool withLoops) {
        if (!base_ || !base_->isWhole()) {
            base_ = std::make_unique<BoundedSearch>(context_);
        }
        InductiveStep step(context_, designs, withLoops);
        Answer answer = alternate(*base_, step, designs, withLoops);
        answer.engine = "induction";
        attachInvariant(answer, context_.task, [&] { return step.invariant(); });
        answer.statistics = base_->statistics();
        absorb(answer.statistics, step.statistics());

        return answer.settled() ? answer : makeIc3(context_)->ask(designs);
    }

    /// The base case runs ahead while it is small, since it alone finds violations. The step gets a third of the time.
    Answer alternate(BoundedSearch& base, InductiveStep& step, DesignSet designs, bool withLoops) const {
        const bool hasLoops =
            withLoops && context_.task.violation() != nullptr && context_.task.violation()->needsLoops();
        const auto began = Clock::now();
        Clock::duration credit = tuning_.firstCredit;
        for (std::size_t depth = 0; base.lastDepth() != -1; depth = base.deeper(depth)) {
            const auto started = Clock::now();
            if (std::optional<Trace> trace = base.find(designs, depth, withLoops)) {
                return Answer::violated(std::move(*trace));
            }
            // Under a bound the answer must not depend on timing.
            if (base.lastDepth()) {
                if (base.lastDepth() != depth) {
                    continue;
                }
                while (step.length() <= std::min(depth, tuning_.longestShortPath)) {
                    if (step.holdsWithOneMore(std::nullopt)) {
                        return {Answer::Kind::Proved};
                    }
                }
                break;
            }
            // In a race, IC3 is running anyway.
            const bool mayHandOver = context_.task.options().engine == EngineKind::Induction &&
                                     base.statistics().variables < tuning_.smallFrame * (depth + 1);
            const auto isLate = [&] { return mayHandOver && Clock::now() - began > tuning_.patience; };
            if (isLate()) {
                return {};
            }
            const bool baseIsLarge =
                base.statistics().variables > tuning_.mostVariablesAhead || depth > tuning_.mostStepsAhead;
            for (credit += (Clock::now() - started) / 2;
                 step.refutedLength() <= depth && (baseIsLarge || credit > Clock::duration::zero());) {
                if (isLate() || (hasLoops && step.refutedLength() > tuning_.longestShortPath)) {
                    return {};
                }
                const auto resumed = Clock::now();
                if (step.holdsWithOneMore(baseIsLarge ? std::max<Clock::duration>(credit, tuning_.patience) : credit)) {
                    return {Answer::Kind::Proved};
                }
                credit -= Clock::now() - resumed;
            }
        }
        return {Answer::Kind::NoneWithinBound};
    }

    Context context_;
    Tuning::Induction tuning_;
    /// Null for a program or a safety formula, whose step has the invariants anyway.
    std::unique_ptr<Engine> invariants_;
    DesignSet beyondInvariants_ = logic::noDesigns;
    std::unique_ptr<BoundedSearch> base_;
};

} // namespace

std::unique_ptr<Engine> makeInduction(const Context& context) {
    return std::make_unique<Induction>(context);
}

} // namespace partialmodel::engine
