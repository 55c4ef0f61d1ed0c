#include "logic/backend.hpp"

#include <future>
#include <mutex>
#include <thread>

namespace partialmodel::logic {
namespace {

/// A budget that another thread checks on its owner's behalf, until the owner takes it back.
class LentBudget {
public:
    explicit LentBudget(const Budget& budget) : budget_(&budget) {}

    void check() {
        const std::scoped_lock lock(mutex_);
        if (budget_ == nullptr) {
            throw Interrupted("the caller has gone");
        }
        budget_->check();
    }
    void takeBack() {
        const std::scoped_lock lock(mutex_);
        budget_ = nullptr;
    }

private:
    std::mutex mutex_;
    const Budget* budget_;
};

class BudgetedSolver final : public Solver {
public:
    BudgetedSolver(std::shared_ptr<Backend> backend, const Budget& budget)
        : backend_(std::move(backend)), budget_(budget) {
        ready().add(std::array{trueLiteral});
    }

    bool solve(std::span<const Literal> assumptions) override {
        budget_.check();
        ready();
        return clauseCount() < clausesOfLargeFormula ? solveHere(assumptions) : solveOnThread(assumptions);
    }
    bool value(Literal literal) const override { return backend_->value(literal); }
    bool needed(Literal assumption) const override { return backend_->needed(assumption); }

private:
    void store(std::span<const Literal> clause) override {
        budget_.tick(8 * clause.size());
        ready().add(clause);
    }

    Backend& ready() {
        if (!backend_) {
            throw Interrupted("the SAT solver was stopped");
        }
        if (declared_ < variableCount()) {
            backend_->declare(declared_ = variableCount());
        }
        return *backend_;
    }

    bool solveHere(std::span<const Literal> assumptions) {
        return backend_->solve(assumptions, [this] { budget_.check(); });
    }

    bool solveOnThread(std::span<const Literal> assumptions) {
        constexpr auto betweenLooks = std::chrono::milliseconds(50);
        const auto lent = std::make_shared<LentBudget>(budget_);
        std::packaged_task<bool()> call(
            [backend = backend_, lent, own = std::vector(assumptions.begin(), assumptions.end())] {
                return backend->solve(own, [&] { lent->check(); });
            });
        std::future<bool> answer = call.get_future();
        std::thread thread;
        try {
            thread = std::thread(std::move(call));
        } catch (const std::system_error&) {
            // The system grants no more threads.
            return solveHere(assumptions);
        }
        while (answer.wait_for(betweenLooks) != std::future_status::ready) {
            if (budget_.expired()) {
                lent->takeBack();
                thread.detach();
                backend_.reset();
                budget_.check();
            }
        }
        thread.join();
        return answer.get();
    }

    std::shared_ptr<Backend> backend_;
    const Budget& budget_;
    int declared_ = 0;
};

} // namespace

std::unique_ptr<Solver> makeSolver(std::shared_ptr<Backend> backend, const Budget& budget) {
    return std::make_unique<BudgetedSolver>(std::move(backend), budget);
}

std::unique_ptr<Solver> makeSolver(SatSolver kind, Workload workload, const Budget& budget) {
    return makeSolver(kind == SatSolver::CaDiCaL ? makeCadical(workload) : makeCryptoMiniSat(workload), budget);
}

} // namespace partialmodel::logic
