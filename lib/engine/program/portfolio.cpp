// The search settles most programs, and uses every core. So it does not race with the SAT engines, but takes turns
// with them. The turns grow, and the SAT engines get all the time once the search has given up.

#include "engine/portfolio/race.hpp"
#include "engine/program/engines.hpp"

#include <thread>

namespace partialmodel::engine {
namespace {

class ProgramPortfolio final : public Engine {
public:
    explicit ProgramPortfolio(const Context& context)
        : context_(context), tuning_(context.tuning().programs), search_(context, makeProgramSearch),
          ic3_(context, makeIc3), induction_(context, makeInduction) {}

    Answer ask(DesignSet designs) override {
        if (std::exchange(asked_, designs) != designs) {
            turn_ = left_ = tuning_.firstSearch;
            isSearching_ = true;
            gaveUp_ = {};
        }
        const Budget& budget = context_.budget();
        do {
            budget.check();
            const auto start = Budget::Clock::now();
            const bool isAlone = gaveUp_[isSearching_ ? 1 : 0].has_value();
            const Budget limited = isAlone ? budget.withinTurn() : budget.withinTurn().withTimeLimit(left_);
            Answer answer = isSearching_ ? search_.ask(designs, limited) : solve(designs, limited);
            if (answer.settled()) {
                return answer;
            }
            budget.check();
            left_ -= Budget::Clock::now() - start;
            const bool isTimeUp = !isAlone && left_ <= Budget::Clock::duration::zero();
            if (!isTimeUp && !budget.turnIsOver()) {
                gaveUp_[isSearching_ ? 0 : 1] = answer;
                if (isSearching_) {
                    search_.reset();
                }
            }
            if (gaveUp_[0] && gaveUp_[1]) {
                asked_ = logic::noDesigns;
                return *gaveUp_[0];
            }
            if (isTimeUp || gaveUp_[isSearching_ ? 0 : 1]) {
                isSearching_ = !isSearching_;
                turn_ *= isSearching_ ? tuning_.turnGrowth : 1;
                left_ = isSearching_ ? turn_ : turn_ / tuning_.searchesPerProof;
            }
        } while (!budget.turnIsOver());
        return {.isPaused = true};
    }

private:
    Answer solve(DesignSet designs, const Budget& budget) {
        CoreLease cores(context_);
        return race({{&ic3_}, {&induction_}}, designs, budget, cores, context_.tuning().portfolio.turn);
    }

    Context context_;
    const Tuning::Programs& tuning_;
    Worker search_;
    Worker ic3_;
    Worker induction_;
    DesignSet asked_ = logic::noDesigns;
    bool isSearching_ = true;
    Budget::Clock::duration turn_{};
    Budget::Clock::duration left_{};
    /// Why the search has, and why the SAT engines have.
    std::array<std::optional<Answer>, 2> gaveUp_;
};

} // namespace

std::unique_ptr<Engine> makeProgramPortfolio(const Context& context) {
    // Under a bound the answer must not depend on timing.
    return context.task.options().bound ? makeInduction(context) : std::make_unique<ProgramPortfolio>(context);
}

} // namespace partialmodel::engine
