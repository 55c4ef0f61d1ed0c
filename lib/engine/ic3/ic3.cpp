#include "engine/ic3/crew.hpp"

namespace partialmodel::engine {
namespace {

class Ic3 final : public Engine {
public:
    explicit Ic3(const Context& context) : context_(context) {}

    Answer ask(DesignSet designs) override {
        Answer answer = searchFairly(context_, [&](bool withLoops) {
            if (!circuit_) {
                logic::Scope universe(context_.space, context_.universe);
                circuit_ = std::make_unique<encode::Circuit>(context_.task, universe);
            }
            const logic::Formula goal = withLoops ? circuit_->bad() : circuit_->badEnd;
            return ic3::searchWithCrew(context_, *circuit_, designs, lemmasFor(designs), goal);
        });
        answer.engine = "ic3";
        return answer;
    }

private:
    /// What was learnt about a set of designs holds for its subsets. So a question starts from the lemmas of the
    /// smallest earlier one that includes it.
    ic3::Levels& lemmasFor(DesignSet designs) {
        while (!earlier_.empty() && !context_.space.includes(earlier_.back().first, designs)) {
            earlier_.pop_back();
        }
        ic3::Levels levels = earlier_.empty() ? ic3::Levels(1) : earlier_.back().second;
        if (earlier_.size() == context_.tuning().ic3.mostQuestionsKept) {
            earlier_.erase(earlier_.begin() + 1);
        }
        return earlier_.emplace_back(designs, std::move(levels)).second;
    }

    Context context_;
    std::unique_ptr<encode::Circuit> circuit_;
    std::vector<std::pair<DesignSet, ic3::Levels>> earlier_;
};

} // namespace

std::unique_ptr<Engine> makeIc3(const Context& context) {
    return std::make_unique<Ic3>(context);
}

} // namespace partialmodel::engine
