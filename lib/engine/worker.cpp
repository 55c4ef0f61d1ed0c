#include "engine/worker.hpp"

namespace partialmodel::engine {

Worker::Worker(const Context& outer, Factory factory)
    : outer_(outer), factory_(std::move(factory)), budget_(outer.space.budget()) {}

Answer Worker::solve(DesignSet designs, const Budget& budget) {
    budget_ = budget;
    try {
        if (!engine_) {
            space_.emplace(outer_.task.network().formulas, outer_.space.order(), budget_);
            engine_ = factory_({outer_.task, *space_, space_->copy(outer_.space, outer_.universe), outer_.shared});
        }
        return engine_->ask(space_->copy(outer_.space, designs));
    } catch (const Interrupted& interruption) {
        return Answer::unknown(interruption.what());
    } catch (const std::bad_alloc&) {
        reset();
        return Answer::unknown("the machine ran out of memory");
    }
}

Answer Worker::bringOut(Answer answer) {
    if (answer.failing != logic::noDesigns) {
        answer.failing = outer_.space.copy(*space_, answer.failing);
    }
    return answer;
}

void Worker::reset() {
    engine_.reset();
    space_.reset();
}

} // namespace partialmodel::engine
