#include "engine/bmc/bmc.hpp"

#include <fmt/format.h>

namespace partialmodel::engine {

BoundedSearch::BoundedSearch(const Context& context)
    : context_(context), scope_(context.space, context.universe), circuit_(context.task, scope_),
      solver_(makeSolver(context.task.options().solver, logic::Workload::FewHardCalls, context.space.budget())),
      unrolling_(circuit_, *solver_, encode::Unrolling::From::Start) {}

std::optional<Trace> BoundedSearch::find(DesignSet designs, std::size_t depth, bool withLoops) {
    context_.space.budget().report([&] { return fmt::format("unrolling to depth {}", depth); });
    isWhole_ = false;
    if (!assumptions_.contains(designs)) {
        assumptions_[designs] = encode::encodeDesigns(context_.space, designs, unrolling_.decisions(), *solver_);
    }
    // Empty steps come only at the end, or else each run would be there many times over.
    for (std::size_t step = unrolling_.depth(); step < depth; ++step) {
        unrolling_.frame(step + 1);
        if (step > 0) {
            unrolling_.frame(step).require(!circuit_.moves, -unrolling_.frame(step - 1).implying(circuit_.moves));
        }
    }
    const logic::Formula goal = withLoops ? circuit_.bad() : circuit_.badEnd;
    const logic::Literal endsBadly = unrolling_.frame(depth).implying(goal);
    isWhole_ = true;
    if (!solver_->solve({assumptions_[designs], endsBadly})) {
        return std::nullopt;
    }
    return unrolling_.trace(*solver_, goal);
}

std::optional<std::int64_t> BoundedSearch::lastDepth() const {
    const std::optional<unsigned> bound = context_.task.options().bound;
    return bound ? std::optional(std::int64_t{*bound} - circuit_.stepsAfterBad()) : std::nullopt;
}

std::size_t BoundedSearch::deeper(std::size_t depth) const {
    const std::size_t next = depth + (depth < context_.tuning().unrolling.singleSteps ? 1 : depth / 2);
    return lastDepth() ? std::min<std::size_t>(next, *lastDepth()) : next;
}

namespace {

/// Without a bound, as in the portfolio, it goes on until it finds a violation or grows too large.
class Bmc final : public Engine {
public:
    explicit Bmc(const Context& context) : context_(context) {}

    Answer ask(DesignSet designs) override {
        Answer answer = searchFairly(context_, [&](bool withLoops) { return deepen(designs, withLoops); });
        answer.engine = "bmc";
        return answer;
    }

private:
    Answer deepen(DesignSet designs, bool withLoops) {
        // An interrupted unrolling may be half built, so it is kept only after a normal return.
        std::unique_ptr<BoundedSearch> search =
            search_ ? std::move(search_) : std::make_unique<BoundedSearch>(context_);
        Answer answer{Answer::Kind::NoneWithinBound};
        for (std::size_t depth = usefulDepth_; search->lastDepth() != -1; depth = search->deeper(depth)) {
            if (std::optional<Trace> trace = search->find(designs, depth, withLoops)) {
                usefulDepth_ = depth;
                answer = Answer::violated(std::move(*trace));
            }
            if (answer.kind != Answer::Kind::Violated && !search->lastDepth() &&
                search->statistics().variables > context_.tuning().unrolling.mostVariables) {
                return Answer::unknown("the unrolling grew too large");
            }
            if (answer.kind == Answer::Kind::Violated || search->lastDepth() == depth) {
                break;
            }
        }
        answer.statistics = search->statistics();
        search_ = std::move(search);
        return answer;
    }

    Context context_;
    std::unique_ptr<BoundedSearch> search_;
    std::size_t usefulDepth_ = 0;
};

} // namespace

std::unique_ptr<Engine> makeBmc(const Context& context) {
    return std::make_unique<Bmc>(context);
}

} // namespace partialmodel::engine
