#include "engine/explicit/exploration.hpp"
#include <set>
#include <utility>

namespace partialmodel::engine {

using logic::allDesigns;
using logic::noDesigns;
using Kind = Product::Step::Kind;

Exploration::Exploration(const Context& context, DesignSet designs, bool anyOrder, const model::Run* prefix)
    : task_(context.task), space_(context.space), scope_(space_, designs), single_(scope_.isSingleDesign()),
      product_(task_, scope_),
      search_(space_, product_.words(),
              single_ ? model::StateSearch::Mode::OneDesign : model::StateSearch::Mode::ByDepth),
      open_(toInner(designs)) {
    const bool isAboutStates = task_.isInvariant() && !task_.violation()->uses(ltl::Op::Actions);
    if (anyOrder && (task_.isDeadlock() || task_.isSafety() || isAboutStates) && !task_.network().hasPriority() &&
        !task_.options().bound) {
        persistentSets_.emplace(task_.network(), product_.interpreter(), scope_, context.tuning().persistentSets);
    }
    if (prefix != nullptr) {
        startAfter(*prefix);
    } else {
        product_.forEachStart(open_, [&](const Word* state, DesignSet starting) { search_.arrive(state, starting); });
    }
}

/// The network follows the run, and the automaton goes every way that it can.
void Exploration::startAfter(const model::Run& prefix) {
    using State = std::vector<Word>;
    const std::size_t words = product_.words();
    std::set<State> states;
    product_.forEachStart(open_, [&](const Word* state, DesignSet) { states.emplace(state, state + words); });
    for (std::size_t index = 0; index < prefix.size() && !states.empty(); ++index) {
        State wanted(states.begin()->data(), states.begin()->data() + product_.interpreter().words());
        for (const model::Move& move : prefix[index].moves) {
            product_.interpreter().perform(wanted.data(), move);
        }
        for (const State& state : std::exchange(states, {})) {
            const std::span<const Product::Step> steps = product_.expand(state.data(), open_);
            for (std::size_t step = 0; step < steps.size(); ++step) {
                if (steps[step].kind == Kind::Inner && steps[step].action == prefix[index].action &&
                    std::equal(wanted.begin(), wanted.end(), product_.target(step))) {
                    states.emplace(product_.target(step), product_.target(step) + words);
                }
            }
        }
    }
    for (const State& state : states) {
        search_.arrive(state.data(), open_);
    }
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
    const bool atBound = task_.options().bound == search_.depth() && !task_.isLiveness();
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

/// Follows a persistent set, and says whether that was enough. It is if each design gets a step from it; for all but
/// deadlock, a step to a new state, so that no cycle puts the other steps off for ever. A formula must see none of it.
bool Exploration::followFew(const Word* state, std::span<const Product::Step> steps, DesignSet designs) {
    // A formula's first position follows whichever action comes first.
    const ltl::Violation* formula = task_.violation();
    if ((formula != nullptr && search_.depth() == 0) || !persistentSets_->choose(state, steps, chosen_)) {
        return false;
    }
    for (std::size_t index = 0; formula != nullptr && index < steps.size(); ++index) {
        if (chosen_[index] && formula->sees[steps[index].action]) {
            return false;
        }
    }
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (chosen_[index] && steps[index].kind == Kind::Inner) {
            const DesignSet added = follow(index, steps[index].designs);
            designs = space_.minus(designs, task_.isDeadlock() ? steps[index].designs : added);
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
