#include "logic/solver.hpp"

#include <cadical.hpp>

#include <utility>

namespace partialmodel::logic {
namespace {

class Cadical final : public Solver, private CaDiCaL::Terminator {
public:
    Cadical(Workload workload, const Budget& budget) : budget_(budget) {
        solver_.set("quiet", 1);
        solver_.set("phase", 0);
        if (workload == Workload::ManyEasyCalls) {
            solver_.set("inprocessing", 0);
            solver_.set("lucky", 0);
        }
        solver_.connect_terminator(this);
        store(std::array{trueLiteral});
    }

    bool solve(std::span<const Literal> assumptions) override {
        constexpr int satisfiable = 10;
        budget_.check();
        solver_.reserve(variableCount());
        for (const Literal literal : assumptions) {
            solver_.assume(literal);
        }
        const int answer = solver_.solve();
        if (interruption_) {
            std::rethrow_exception(std::exchange(interruption_, nullptr));
        }
        if (answer == 0) {
            throw Interrupted("the SAT solver gave no answer");
        }
        return answer == satisfiable;
    }

    bool value(Literal literal) const override { return (solver_.val(std::abs(literal)) > 0) == (literal > 0); }
    bool needed(Literal assumption) const override { return solver_.failed(assumption); }

private:
    void store(std::span<const Literal> clause) override {
        budget_.tick(8 * clause.size());
        for (const Literal literal : clause) {
            solver_.add(literal);
        }
        solver_.add(0);
    }

    /// No exception may pass through the solver.
    bool terminate() override {
        try {
            budget_.check();
        } catch (...) {
            interruption_ = std::current_exception();
        }
        return interruption_ != nullptr;
    }

    const Budget& budget_;
    mutable CaDiCaL::Solver solver_;
    std::exception_ptr interruption_;
};

} // namespace

std::unique_ptr<Solver> makeCadical(Workload workload, const Budget& budget) {
    return std::make_unique<Cadical>(workload, budget);
}

} // namespace partialmodel::logic
