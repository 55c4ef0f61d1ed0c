#include "engine/program/product_walk.hpp"

namespace partialmodel::engine {

ProductWalk::ProductWalk(GraphProduct& product, const std::vector<Step>& starts)
    : product_(product), starts_(&starts), links_(1) {}

ProductWalk::ProductWalk(GraphProduct& product, State from) : product_(product), links_{{{from}, 0}} {}

bool ProductWalk::proceed(std::size_t states, const StepTest& isAllowed, const StepTest& isGoal, bool wantsBadEnd) {
    for (; states > 0 && !isExhausted(); --states, ++next_) {
        const State here = links_[next_].step.to;
        const bool isStart = next_ == 0 && starts_ != nullptr;
        const std::span<const Step> steps = isStart ? *starts_ : product_.expand(here, logic::allDesigns);
        if (wantsBadEnd && !isStart && product_.violating() != logic::noDesigns) {
            links_.resize(next_ + 1);
            return true;
        }
        for (const Step& step : steps) {
            if (!isAllowed(here, step)) {
                continue;
            }
            const bool isEnd = isGoal(here, step);
            if (isEnd || std::exchange(isQueued_[step.to], 1) == 0) {
                links_.push_back({step, static_cast<std::uint32_t>(next_)});
            }
            if (isEnd) {
                return true;
            }
        }
    }
    return false;
}

void ProductWalk::reach(const StepTest& isAllowed, const StepTest& isGoal) {
    if (!proceed(~std::size_t{0}, isAllowed, isGoal)) {
        throw std::logic_error("a path of the search is lost");
    }
}

void ProductWalk::appendTo(model::Run& run, bool cutsLastChain) {
    std::vector<const Link*> path{&links_.back()};
    while (path.back()->previous != 0) {
        path.push_back(&links_[path.back()->previous]);
    }
    std::for_each(path.rbegin(), path.rend(), [&](const Link* link) {
        model::Run steps;
        product_.graph().appendSteps(steps, links_[link->previous].step.to.node, link->step.to.node, link->step.movers);
        for (std::size_t index = 0; index < (cutsLastChain && link == path.front() ? 1 : steps.size()); ++index) {
            run.append(steps[index]);
        }
    });
}

} // namespace partialmodel::engine
