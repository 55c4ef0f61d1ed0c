#include "engine/invariants/prover.hpp"

namespace partialmodel::engine {
namespace {

class InvariantsAndWalks final : public Engine {
public:
    explicit InvariantsAndWalks(const Context& context) : context_(context), walks_(context) {}

    Answer ask(DesignSet designs) override {
        const Tuning::Walks& tuning = context_.tuning().walks;
        // While violations are easy to come by, a walk in any design is cheaper than the invariants.
        Answer answer = walk(designs, lastWasViolated_ ? tuning.designsAfterViolation : 0);
        if (!answer.settled()) {
            answer = InvariantProver(context_, designs, walks_).tryFirst();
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
        for (; samples > 0; --samples) {
            if (std::optional<Trace> trace = walks_.wander(logic::sample(context_.space, designs, random_))) {
                return foundByWalk(std::move(*trace));
            }
        }
        return {};
    }

    Context context_;
    RandomWalk walks_;
    std::mt19937_64 random_;
    bool lastWasViolated_ = false;
    bool anyWasViolated_ = false;
};

class AllInvariants final : public Engine {
public:
    explicit AllInvariants(const Context& context) : context_(context), walks_(context) {}

    Answer ask(DesignSet designs) override {
        InvariantProver prover(context_, designs, walks_);
        const Answer answer = prover.tryFirst();
        return answer.settled() ? answer : prover.tryHarder();
    }

private:
    Context context_;
    RandomWalk walks_;
};

} // namespace

std::unique_ptr<Engine> makeInvariantsAndWalks(const Context& context) {
    return std::make_unique<InvariantsAndWalks>(context);
}

std::unique_ptr<Engine> makeAllInvariants(const Context& context) {
    return std::make_unique<AllInvariants>(context);
}

} // namespace partialmodel::engine
