#include "logic/backend.hpp"

#include <cadical.hpp>

#include <utility>

namespace partialmodel::logic {
namespace {

class Cadical final : public Backend, private CaDiCaL::Terminator {
public:
    explicit Cadical(Workload workload) {
        solver_.set("quiet", 1);
        solver_.set("phase", 0);
        if (workload == Workload::ManyEasyCalls) {
            solver_.set("inprocessing", 0);
            solver_.set("lucky", 0);
        }
        solver_.connect_terminator(this);
    }

    void declare(int lastVariable) override { lastVariable_ = lastVariable; }

    void add(std::span<const Literal> clause) override {
        for (const Literal literal : clause) {
            solver_.add(literal);
        }
        solver_.add(0);
    }

    bool solve(std::span<const Literal> assumptions, const std::function<void()>& poll) override {
        constexpr int satisfiable = 10;
        poll_ = &poll;
        solver_.reserve(lastVariable_);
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
    /// No exception may pass through the solver.
    bool terminate() override {
        try {
            (*poll_)();
        } catch (...) {
            interruption_ = std::current_exception();
        }
        return interruption_ != nullptr;
    }

    const std::function<void()>* poll_ = nullptr;
    int lastVariable_ = 0;
    mutable CaDiCaL::Solver solver_;
    std::exception_ptr interruption_;
};

} // namespace

std::unique_ptr<Backend> makeCadical(Workload workload) {
    return std::make_unique<Cadical>(workload);
}

} // namespace partialmodel::logic
