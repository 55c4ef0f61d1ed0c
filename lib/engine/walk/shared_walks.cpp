#include "engine/batch.hpp"
#include "engine/walk/formula_walks.hpp"
#include "engine/walk/random_walk.hpp"

namespace partialmodel::engine {
namespace {

class SharedWalks final : public Engine {
public:
    SharedWalks(const Context& context, Batch& batch)
        : space_(context.space), batch_(batch),
          walks_(context, formulasOf(batch),
                 [&batch](const Task& task, const Trace& trace) { batch.noteViolation(task, foundByWalk(trace)); }) {}

    Answer ask(DesignSet designs) override {
        for (const Task* member : batch_.members()) {
            if (batch_.isSettled(*member)) {
                walks_.dismiss(*member);
            }
        }
        while (true) {
            space_.budget().tick(space_.order().size() + 256);
            if (std::optional<Trace> trace = walks_.walk(batch_.asker(), logic::sample(space_, designs, random_))) {
                return foundByWalk(std::move(*trace));
            }
        }
    }

private:
    static std::vector<const Task*> formulasOf(const Batch& batch) {
        std::vector<const Task*> formulas = batch.members();
        std::erase_if(formulas, [](const Task* task) { return task->violation() == nullptr; });
        return formulas;
    }

    logic::DesignSpace& space_;
    Batch& batch_;
    FormulaWalks walks_;
    std::mt19937_64 random_;
};

} // namespace

std::unique_ptr<Engine> makeFormulaWalks(const Context& context, Batch& batch) {
    return std::make_unique<SharedWalks>(context, batch);
}

} // namespace partialmodel::engine
