#include "engine/portfolio/methods.hpp"

#include "engine/explicit/explicit.hpp"
#include "engine/invariants/prover.hpp"
#include "engine/program/engines.hpp"
#include "engine/replay.hpp"
#include "engine/slice/slice.hpp"

namespace partialmodel::engine {
namespace {

class NoErrorTransition final : public Engine {
public:
    explicit NoErrorTransition(const Task& task) {
        const auto canFail = [](const model::Process& process) {
            return std::ranges::count(process.transitions, model::errorState, &model::Transition::to) > 0;
        };
        if (std::ranges::none_of(task.network().processes, canFail)) {
            answer_ = {.kind = Answer::Kind::Proved, .engine = "static"};
            attachInvariant(answer_, task, [&] { return std::make_shared<InductiveInvariant>(task); });
        }
    }

    Answer ask(DesignSet /*designs*/) override { return answer_; }

private:
    Answer answer_;
};

/// A deadlock that misses a goal refutes progress.
class BmcForDeadlock final : public Engine {
public:
    explicit BmcForDeadlock(const Context& context)
        : context_(context), task_(context.task.network(), deadlock_, context.task.options()),
          bmc_(makeBmc(context.with(task_))) {}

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

/// A search leaves half of the memory to the engines that race with it.
SearchStyle styleOf(const Context& context, bool reduces) {
    SearchStyle style{reduces, context.budget().memoryLimit() / 2};
    const model::Progress* progress = context.task.progress();
    const std::size_t briefly = context.tuning().search.bytesForOptionalProgress;
    if (progress != nullptr && progress->isOptional && context.task.options().properties.empty() &&
        style.bytes > briefly) {
        style.bytes = briefly;
        style.whenFull =
            "the invariants do not settle it, and the state space is large; --property progress searches further";
    }
    return style;
}

} // namespace

std::unique_ptr<Engine> makeMethod(schedule::Method method, const Context& context) {
    using schedule::Method;
    switch (method) {
    case Method::NoErrorTransition:
        return std::make_unique<NoErrorTransition>(context.task);
    case Method::ReducedSearch:
        if (context.task.options().reduce) {
            return makeSliced(context,
                              [](const Context& part) { return makeCompositional(part, styleOf(part, true)); });
        }
        [[fallthrough]];
    case Method::FullSearch:
        return makeExplicit(context, styleOf(context, false));
    case Method::SymmetricSearch:
        return makeSymmetricSearch(context, context.task.options().reduce ? context.budget().memoryLimit() / 8 : 0);
    case Method::InvariantsAndWalks:
        return makeInvariantsAndWalks(context);
    case Method::Walks:
        return makeWalks(context);
    case Method::AllInvariants:
        return makeAllInvariants(context);
    case Method::Induction:
        return makeSliced(context, makeInduction);
    case Method::Ic3:
        return makeSliced(context, makeIc3);
    case Method::Bmc:
        return makeBmc(context);
    case Method::BmcForDeadlock:
        return std::make_unique<BmcForDeadlock>(context);
    case Method::FormulaWalks:
    case Method::SharedInvariants:
        break;
    }
    throw std::logic_error("a method that properties share belongs to their batch");
}

std::unique_ptr<Engine> makeEngine(const Context& context) {
    switch (context.task.options().engine) {
    case EngineKind::Bmc:
        return makeBmc(context);
    case EngineKind::Induction:
        return makeInduction(context);
    case EngineKind::Ic3:
        return makeIc3(context);
    case EngineKind::Explicit:
        return context.task.network().program ? makeProgramSearch(context) : makeExplicit(context);
    case EngineKind::Auto:
        break;
    }
    return context.task.network().program ? makeProgramPortfolio(context) : makePortfolio(context);
}

} // namespace partialmodel::engine
