#include "engine/exploration.hpp"

namespace partialmodel::engine {

using logic::allDesigns;
using logic::noDesigns;
using Kind = Product::Step::Kind;

Exploration::Exploration(const Task& task, logic::DesignSpace& space, DesignSet designs, bool anyOrder)
    : task_(task), space_(space), scope_(space, designs), single_(scope_.isSingleDesign()), product_(task, scope_),
      store_(product_.words()), depthEnds_{0}, open_(toInner(designs)) {
    if (anyOrder && (task.isDeadlock() || task.isSafety()) && !task.network().hasPriority() && !task.options().bound) {
        persistentSets_.emplace(task.network(), product_.stepper(), scope_);
    }
    product_.forEachStart(open_,
                          [&](const Word* state, DesignSet starting) { arrive(state, store_.hash(state), starting); });
    depthEnds_[0] = static_cast<std::uint32_t>(arrivals_.size());
}

DesignSet Exploration::toInner(DesignSet designs) const {
    return !single_ ? designs : space_.includes(designs, scope_.designs()) ? allDesigns : noDesigns;
}

inline DesignSet Exploration::arrive(const Word* state, std::uint64_t hash, DesignSet designs) {
    const auto [index, isNew] = store_.add(state, hash);
    const auto fresh = static_cast<std::uint32_t>(arrivals_.size());
    if (isNew) {
        arrivals_.push_back({index, designs, next_});
        if (!single_) {
            reached_.push_back({designs, fresh});
        }
        return designs;
    }
    if (single_) {
        return noDesigns;
    }
    // Operations on sets can be interrupted, so they come before any change.
    Reached& known = reached_[index];
    const DesignSet added = space_.minus(designs, known.designs);
    if (added != noDesigns) {
        const DesignSet all = space_.either(known.designs, added);
        if (known.lastArrival >= depthEnds_.back()) {
            arrivals_[known.lastArrival].designs = space_.either(arrivals_[known.lastArrival].designs, added);
        } else {
            arrivals_.push_back({index, added, next_});
            known.lastArrival = fresh;
        }
        known.designs = all;
    }
    return added;
}

void Exploration::fail(DesignSet designs, bool takesStep) {
    const DesignSet failing = space_.both(designs, open_);
    if (failing == noDesigns) {
        return;
    }
    const std::optional<unsigned> bound = task_.options().bound;
    if (bound && depthEnds_.size() - 1 + (takesStep ? 1 : 0) > *bound) {
        pastBound_ = space_.either(pastBound_, failing);
    } else {
        open_ = space_.minus(open_, failing);
        failures_.push_back({failing, next_, takesStep});
    }
}

void Exploration::advance() {
    if (next_ == depthEnds_.back()) {
        depthEnds_.push_back(static_cast<std::uint32_t>(arrivals_.size()));
    }
    const Word* state = store_[arrivals_[next_].state];
    const DesignSet designs = space_.both(arrivals_[next_].designs, open_);
    if (designs == noDesigns) {
        ++next_;
        return;
    }
    const std::span<const Product::Step> steps = product_.expand(state, designs);
    if (product_.badStop() != noDesigns) {
        fail(product_.badStop(), false);
    }
    hashes_.clear();
    for (const Product::Step& step : steps) {
        if (step.kind == Kind::Violating) {
            fail(step.designs, true);
        }
        store_.prefetch(hashes_.emplace_back(store_.hash(product_.target(hashes_.size()))));
    }
    // A loop that is entered within the bound may lead far past it.
    const bool atBound = task_.options().bound == depthEnds_.size() - 1 && !product_.hasLoops();
    if (!persistentSets_ || !followFew(state, steps, designs)) {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            if (steps[index].kind != Kind::Inner) {
                continue;
            }
            if (atBound) {
                pastBound_ = space_.either(pastBound_, steps[index].designs);
            } else {
                arrive(product_.target(index), hashes_[index], steps[index].designs);
            }
        }
    }
    ++next_;
}

/// Follows a persistent set, and says whether that was enough. It is if each design gets a step from it; for safety,
/// a step to a new state, so that no cycle puts the other steps off for ever.
bool Exploration::followFew(const Word* state, std::span<const Product::Step> steps, DesignSet designs) {
    if (!persistentSets_->choose(state, steps, chosen_)) {
        return false;
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (chosen_[index] && steps[index].kind == Kind::Inner) {
            const DesignSet added = arrive(product_.target(index), hashes_[index], steps[index].designs);
            designs = space_.minus(designs, task_.isSafety() ? added : steps[index].designs);
        }
    }
    return designs == noDesigns;
}

std::size_t Exploration::depthOf(std::size_t arrival) const {
    return std::ranges::upper_bound(depthEnds_, arrival) - depthEnds_.begin();
}

std::optional<std::size_t> Exploration::stepBetween(std::uint32_t from, std::uint32_t to, DesignSet design) {
    const Word* target = store_[arrivals_[to].state];
    const std::span<const Product::Step> steps = product_.expand(store_[arrivals_[from].state], design);
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (steps[index].kind == Kind::Inner && std::equal(target, target + product_.words(), product_.target(index))) {
            return index;
        }
    }
    return std::nullopt;
}

model::Run Exploration::runTo(std::uint32_t arrival, DesignSet design) {
    // Where the recorded parent is another design's, this design's is among the arrivals one step earlier.
    std::vector<std::uint32_t> path{arrival};
    for (std::size_t depth = depthOf(arrival); depth > 0; --depth) {
        const std::uint32_t begin = depth > 1 ? depthEnds_[depth - 2] : 0;
        const auto leadsHere = [&](std::uint32_t from) {
            return space_.includes(arrivals_[from].designs, design) && stepBetween(from, path.back(), design);
        };
        std::uint32_t from = arrivals_[path.back()].parent;
        while (!single_ && begin + 1 < depthEnds_[depth - 1] && !leadsHere(from)) {
            if (++from == depthEnds_[depth - 1]) {
                throw std::logic_error("a design arrived at a state from nowhere");
            }
        }
        path.push_back(from);
    }
    model::Run run;
    for (std::size_t index = path.size() - 1; index > 0; --index) {
        const std::size_t step = stepBetween(path[index], path[index - 1], design).value();
        product_.appendTo(run, store_[arrivals_[path[index]].state], step);
    }
    return run;
}

model::Run Exploration::runOf(const Failure& failure, DesignSet design) {
    model::Run run = runTo(failure.arrival, design);
    if (failure.takesStep) {
        const Word* state = store_[arrivals_[failure.arrival].state];
        const std::span<const Product::Step> steps = product_.expand(state, design);
        product_.appendTo(run, state, std::ranges::find(steps, Kind::Violating, &Product::Step::kind) - steps.begin());
    }
    return run;
}

} // namespace partialmodel::engine
