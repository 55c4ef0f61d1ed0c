#include "logic/backend.hpp"

#include <gtest/gtest.h>

#include <future>
#include <utility>

namespace partialmodel::logic {
namespace {

class ScriptedBackend final : public Backend {
public:
    explicit ScriptedBackend(std::function<void(const std::function<void()>&)> script) : script_(std::move(script)) {}

    void declare(int /*lastVariable*/) override {}
    void add(std::span<const Literal> /*clause*/) override {}
    bool solve(std::span<const Literal> /*assumptions*/, const std::function<void()>& poll) override {
        script_(poll);
        return false;
    }
    bool value(Literal /*literal*/) const override { return false; }
    bool needed(Literal /*assumption*/) const override { return false; }

private:
    std::function<void(const std::function<void()>&)> script_;
};

std::unique_ptr<Solver> largeSolver(const Budget& budget, std::function<void(const std::function<void()>&)> script) {
    std::unique_ptr<Solver> solver = makeSolver(std::make_shared<ScriptedBackend>(std::move(script)), budget);
    while (solver->clauseCount() < clausesOfLargeFormula) {
        solver->add({solver->newVariable()});
    }
    return solver;
}

TEST(Threads, ACancelledCallerLeavesASolverThatDoesNotPoll) {
    const auto callerHasGone = std::make_shared<std::promise<void>>();
    const auto laterPoll = std::make_shared<std::packaged_task<void(const std::function<void()>&)>>(
        [gone = callerHasGone->get_future()](const std::function<void()>& poll) {
            gone.wait();
            poll();
        });
    std::future<void> polled = laterPoll->get_future();
    {
        const std::stop_source source;
        const Budget budget({.stop = source.get_token()});
        const auto solver = largeSolver(budget, [source, laterPoll](const std::function<void()>& poll) {
            source.request_stop();
            (*laterPoll)(poll);
        });
        EXPECT_THROW(solver->solve({}), Interrupted);
        EXPECT_THROW(solver->add({solver->newVariable()}), Interrupted);
    }
    callerHasGone->set_value();
    EXPECT_THROW(polled.get(), Interrupted);
}

TEST(Threads, ASolverOnItsOwnThreadHeedsTheCallersLimitsAndCanBeAskedAgain) {
    bool isOver = false;
    const Budget budget = Budget().withHook([&] {
        if (std::exchange(isOver, false)) {
            throw Interrupted("over");
        }
    });
    int calls = 0;
    const auto solver = largeSolver(budget, [&](const std::function<void()>& poll) {
        isOver = ++calls == 1;
        poll();
    });
    EXPECT_THROW(solver->solve({}), Interrupted);
    EXPECT_FALSE(solver->solve({}));
}

} // namespace
} // namespace partialmodel::logic
