#include "engine/program/family_search.hpp"

namespace partialmodel::engine {

using logic::noDesigns;

FamilySearch::FamilySearch(const Context& context, DesignSet designs)
    : context_(context), space_(context.space), tuning_(context.tuning().programs),
      review_(*context.task.network().program, tuning_, context.task.options().reduce), covered_(designs),
      open_(designs) {}

std::size_t FamilySearch::bytes() const {
    return (product_ ? product_->bytes() : 0) + arrivals_.bytes() + (cycles_ ? cycles_->bytes() : 0);
}

void FamilySearch::start() {
    product_.emplace(context_, open_, context_.budget().memoryLimit() / tuning_.memoryPerEdges);
    product_->graph().machine().tables = review_.tables();
    arrivals_ = {};
    waiting_.clear();
    followsAcceptance_.clear();
    cursor_ = 0;
    std::ranges::for_each(product_->starts(), [&](const GraphProduct::Step& step) { arrive(step); });
    hasStarted_ = true;
}

void FamilySearch::narrow(DesignSet designs) {
    const DesignSet open = space_.both(open_, designs);
    covered_ = space_.either(designs, failing_);
    open_ = open;
}

void FamilySearch::proceed(std::size_t states) {
    if (finished()) {
        return;
    }
    if (!hasStarted_) {
        start();
    }
    if (cycles_) {
        lookForLoops();
    }
    bool isExplored = false;
    for (; states > 0 && open_ != noDesigns && !isExplored; --states) {
        const std::size_t next = cursor_ < waiting_.size() && waiting_[cursor_] ? cursor_ : waiting_.find_next(cursor_);
        const std::size_t node = next != boost::dynamic_bitset<>::npos ? next : waiting_.find_first();
        isExplored = node == boost::dynamic_bitset<>::npos;
        if (!isExplored) {
            visit(cursor_ = node);
        }
    }
    const bool isDue = isExplored || explored_ >= std::max(tuning_.visitsBeforeLoops, tuning_.loopGrowth * lookedAt_);
    if (context_.task.isLiveness() && open_ != noDesigns && isDue && explored_ > lookedAt_) {
        lookForLoops();
    }
    isFinished_ = isExplored;
    program::Machine& machine = product_->graph().machine();
    if (!finished() && review_.isDue(machine.work()) &&
        review_.review(machine.work(), product_->graph().store(), machine, space_.budget())) {
        hasStarted_ = false;
    }
}

void FamilySearch::arrive(const GraphProduct::Step& step) {
    Arrivals& arrivals = arrivals_[step.to];
    if (const DesignSet all = space_.either(arrivals.reached, step.designs); all != arrivals.reached) {
        arrivals = {all, true};
        if (step.to.node >= waiting_.size()) {
            waiting_.resize(2 * product_->states());
        }
        waiting_.set(step.to.node);
    }
    if (step.accepting) {
        followsAcceptance_.resize(arrivals_.layers());
        followsAcceptance_[step.to.automaton] = true;
    }
}

/// A state stops waiting only once its designs are passed on, so an interruption loses nothing.
void FamilySearch::visit(StateGraph::Node node) {
    for (GraphProduct::State state{node, 0}; state.automaton < arrivals_.layers(); ++state.automaton) {
        const Arrivals* arrivals = arrivals_.find(state);
        if (arrivals == nullptr || !arrivals->isWaiting) {
            continue;
        }
        if (const DesignSet designs = space_.both(arrivals->reached, open_); designs != noDesigns) {
            std::ranges::for_each(product_->expand(state, designs), [&](const auto& step) { arrive(step); });
            fail(product_->violating());
        }
        // A step back to the same state brings no other designs.
        arrivals_[state].isWaiting = false;
        ++explored_;
    }
    bool waits = false;
    for (GraphProduct::State state{node, 0}; state.automaton < arrivals_.layers() && !waits; ++state.automaton) {
        const Arrivals* arrivals = arrivals_.find(state);
        waits = arrivals != nullptr && arrivals->isWaiting;
    }
    waiting_[node] = waits;
}

void FamilySearch::fail(DesignSet designs) {
    if (designs != noDesigns) {
        failing_ = space_.either(failing_, designs);
        open_ = space_.minus(open_, failing_);
    }
}

void FamilySearch::lookForLoops() {
    if (!cycles_) {
        cycles_.emplace(graphAfterAcceptance());
    }
    fail(cycles_->designs());
    cycles_.reset();
    lookedAt_ = explored_;
}

/// What has been explored of the product, from the targets of accepting steps on. Every violating loop lies there.
FairCycles FamilySearch::graphAfterAcceptance() {
    ProductMap<std::uint32_t> numbers;
    std::vector<GraphProduct::State> states;
    const auto numberOf = [&](GraphProduct::State state) {
        std::uint32_t& number = numbers[state];
        if (number == 0) {
            states.push_back(state);
            number = states.size();
        }
        return number - 1;
    };
    const auto isExplored = [&](GraphProduct::State state) {
        const Arrivals* arrivals = arrivals_.find(state);
        return arrivals != nullptr && arrivals->reached != noDesigns && product_->graph().isExpanded(state.node);
    };
    for (StateGraph::Node node = 0; node < product_->states(); ++node) {
        for (GraphProduct::State state{node, 0}; state.automaton < followsAcceptance_.size(); ++state.automaton) {
            if (followsAcceptance_[state.automaton] && isExplored(state)) {
                numberOf(state);
            }
        }
    }
    std::vector<FairCycles::Edge> edges;
    for (std::uint32_t from = 0; from < states.size(); ++from) {
        const GraphProduct::State state = states[from];
        for (const GraphProduct::Step& step : product_->expand(state, space_.both(arrivals_[state].reached, open_))) {
            if (isExplored(step.to)) {
                edges.push_back({from, numberOf(step.to), step.designs, product_->kindOf(state, step)});
            }
        }
    }
    return {std::move(edges), static_cast<std::uint32_t>(states.size()), product_->dutiesByKind(), space_};
}

} // namespace partialmodel::engine
