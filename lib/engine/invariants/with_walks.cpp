#include "engine/invariants/prover.hpp"

namespace partialmodel::engine {
namespace {

/// Formulas have walks of their own.
std::unique_ptr<RandomWalk> walksFor(const Context& context) {
    return context.task.violation() == nullptr ? std::make_unique<RandomWalk>(context) : nullptr;
}

class InvariantsAndWalks final : public Engine {
public:
    explicit InvariantsAndWalks(const Context& context) : context_(context), walks_(walksFor(context)) {}

    Answer ask(DesignSet designs) override {
        const Tuning::Walks& tuning = context_.tuning().walks;
        // The invariants of a dense network take long, and many such networks stop at once.
        if (std::optional<Trace> trace = walks_ && !anyWasViolated_
                                             ? walks_->wander(logic::first(context_.space, designs), tuning.leastSteps)
                                             : std::nullopt) {
            lastWasViolated_ = anyWasViolated_ = true;
            return foundByWalk(std::move(*trace));
        }
        // While violations are easy to come by, a walk in any design is cheaper than the invariants.
        Answer answer = walk(designs, lastWasViolated_ ? tuning.designsAfterViolation : 0);
        if (!answer.settled()) {
            answer = InvariantProver(context_, designs, walks_.get()).tryFirst();
        }
        // The invariants' candidate may have been in a design that holds, while others fail readily.
        if (!answer.settled() && !logic::Scope(context_.space, designs).isSingleDesign()) {
            answer = walk(designs, anyWasViolated_ ? tuning.designsOnceViolated : tuning.designsAtFirst);
        }
        lastWasViolated_ = answer.kind == Answer::Kind::Violated;
        anyWasViolated_ = anyWasViolated_ || lastWasViolated_;
        return answer;
    }

private:
    Answer walk(DesignSet designs, int samples) {
        for (; walks_ && samples > 0; --samples) {
            if (std::optional<Trace> trace = walks_->wander(logic::sample(context_.space, designs, random_))) {
                return foundByWalk(std::move(*trace));
            }
        }
        return {};
    }

    Context context_;
    std::unique_ptr<RandomWalk> walks_;
    std::mt19937_64 random_;
    bool lastWasViolated_ = false;
    bool anyWasViolated_ = false;
};

class AllInvariants final : public Engine {
public:
    explicit AllInvariants(const Context& context) : context_(context), walks_(walksFor(context)) {}

    Answer ask(DesignSet designs) override {
        InvariantProver prover(context_, designs, walks_.get());
        const Answer answer = prover.tryFirst();
        return answer.settled() ? answer : prover.tryHarder();
    }

private:
    Context context_;
    std::unique_ptr<RandomWalk> walks_;
};

} // namespace

std::unique_ptr<Engine> makeInvariantsAndWalks(const Context& context) {
    return std::make_unique<InvariantsAndWalks>(context);
}

std::unique_ptr<Engine> makeAllInvariants(const Context& context) {
    return std::make_unique<AllInvariants>(context);
}

} // namespace partialmodel::engine
