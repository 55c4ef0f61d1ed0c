#include "engine/explicit/exploration.hpp"

namespace partialmodel::engine {

using logic::allDesigns;
using logic::noDesigns;
using Kind = Product::Step::Kind;

Exploration::Exploration(const Context& context, DesignSet designs, bool anyOrder)
    : task_(context.task), space_(context.space), scope_(space_, designs), single_(scope_.isSingleDesign()),
      product_(task_, scope_),
      search_(space_, product_.words(),
              single_ ? model::StateSearch::Mode::OneDesign : model::StateSearch::Mode::ByDepth),
      open_(toInner(designs)) {
    if (anyOrder && (task_.isDeadlock() || task_.isSafety()) && !task_.network().hasPriority() &&
        !task_.options().bound) {
        persistentSets_.emplace(task_.network(), product_.interpreter(), scope_, context.tuning().persistentSets);
    }
    product_.forEachStart(open_, [&](const Word* state, DesignSet starting) { search_.arrive(state, starting); });
}

DesignSet Exploration::toInner(DesignSet designs) const {
    return !single_ ? designs : space_.includes(designs, scope_.designs()) ? allDesigns : noDesigns;
}

void Exploration::fail(DesignSet designs, bool takesStep) {
    const DesignSet failing = space_.both(designs, open_);
    if (failing == noDesigns) {
        return;
    }
    const std::optional<unsigned> bound = task_.options().bound;
    if (bound && search_.depth() + (takesStep ? 1 : 0) > *bound) {
        pastBound_ = space_.either(pastBound_, failing);
    } else {
        open_ = space_.minus(open_, failing);
        failures_.push_back({failing, search_.explored(), takesStep});
    }
}

void Exploration::advance() {
    search_.advance([this](const Arrival& arrival) { expand(arrival); });
}

void Exploration::expand(const Arrival& arrival) {
    const Word* state = store()[arrival.state];
    const DesignSet designs = space_.both(arrival.designs, open_);
    if (designs == noDesigns) {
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
        store().prefetch(hashes_.emplace_back(store().hash(product_.target(hashes_.size()))));
    }
    // A loop that is entered within the bound may lead far past it.
    const bool atBound = task_.options().bound == search_.depth() && !product_.hasLoops();
    if (!persistentSets_ || !followFew(state, steps, designs)) {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            if (steps[index].kind != Kind::Inner) {
                continue;
            }
            if (atBound) {
                pastBound_ = space_.either(pastBound_, steps[index].designs);
            } else {
                follow(index, steps[index].designs);
            }
        }
    }
}

/// Follows a persistent set, and says whether that was enough. It is if each design gets a step from it; for safety,
/// a step to a new state, so that no cycle puts the other steps off for ever.
bool Exploration::followFew(const Word* state, std::span<const Product::Step> steps, DesignSet designs) {
    if (!persistentSets_->choose(state, steps, chosen_)) {
        return false;
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (chosen_[index] && steps[index].kind == Kind::Inner) {
            const DesignSet added = follow(index, steps[index].designs);
            designs = space_.minus(designs, task_.isSafety() ? added : steps[index].designs);
        }
    }
    skippedSteps_ = skippedSteps_ || designs == noDesigns;
    return designs == noDesigns;
}

std::optional<std::size_t> Exploration::stepBetween(std::uint32_t from, std::uint32_t to, DesignSet design) {
    const Word* target = store()[arrivals()[to].state];
    const std::span<const Product::Step> steps = product_.expand(store()[arrivals()[from].state], design);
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
        const auto [begin, end] = search_.arrivalsAt(depth - 1);
        const auto leadsHere = [&](std::uint32_t from) {
            return space_.includes(arrivals()[from].designs, design) && stepBetween(from, path.back(), design);
        };
        std::uint32_t from = arrivals()[path.back()].parent;
        while (!single_ && begin + 1 < end && !leadsHere(from)) {
            if (++from == end) {
                throw std::logic_error("a design arrived at a state from nowhere");
            }
        }
        path.push_back(from);
    }
    model::Run run;
    for (std::size_t index = path.size() - 1; index > 0; --index) {
        const std::size_t step = stepBetween(path[index], path[index - 1], design).value();
        product_.appendTo(run, store()[arrivals()[path[index]].state], step);
    }
    return run;
}

model::Run Exploration::runOf(const Failure& failure, DesignSet design) {
    model::Run run = runTo(failure.arrival, design);
    if (failure.takesStep) {
        const Word* state = store()[arrivals()[failure.arrival].state];
        const std::span<const Product::Step> steps = product_.expand(state, design);
        product_.appendTo(run, state, std::ranges::find(steps, Kind::Violating, &Product::Step::kind) - steps.begin());
    }
    return run;
}

} // namespace partialmodel::engine
