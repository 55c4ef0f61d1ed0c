#include "engine/prover.hpp"

namespace partialmodel::engine {
namespace {

class Skirmish final : public Engine {
public:
    explicit Skirmish(const Context& context) : context_(context), walker_(context.task, context.space) {}

    Answer ask(DesignSet designs) override {
        // While violations are easy to come by, a walk in any design is cheaper than the invariants.
        Answer answer = walk(designs, lastWasViolated_ ? 2 : 0);
        if (!answer.settled()) {
            answer = InvariantProver(context_, designs, walker_).tryFirst();
        }
        // The invariants' candidate may have been in a design that holds, while others fail readily.
        if (!answer.settled() && !logic::Scope(context_.space, designs).isSingleDesign()) {
            answer = walk(designs, anyWasViolated_ ? 16 : 4);
        }
        lastWasViolated_ = answer.kind == Answer::Kind::Violated;
        anyWasViolated_ = anyWasViolated_ || lastWasViolated_;
        return answer;
    }

private:
    Answer walk(DesignSet designs, int samples) {
        for (; samples > 0; --samples) {
            if (std::optional<Trace> trace = walker_.wander(logic::sample(context_.space, designs, random_))) {
                Answer answer = Answer::violated(std::move(*trace));
                answer.engine = "explicit";
                return answer;
            }
        }
        return {};
    }

    Context context_;
    Walker walker_;
    std::mt19937_64 random_;
    bool lastWasViolated_ = false;
    bool anyWasViolated_ = false;
};

} // namespace

std::unique_ptr<Engine> makeSkirmish(const Context& context) {
    return std::make_unique<Skirmish>(context);
}

} // namespace partialmodel::engine
