#include "engine/explicit/exploration.hpp"
#include <set>
#include <utility>

namespace partialmodel::engine {

using logic::allDesigns;
using logic::noDesigns;
using Kind = Product::Step::Kind;

Exploration::Exploration(const Context& context, DesignSet designs, bool anyOrder, const model::Run* prefix)
    : context_(context), task_(context.task), space_(context.space), scope_(space_, designs),
      single_(scope_.isSingleDesign()), product_(task_, scope_),
      search_(space_, product_.words(),
              single_ ? model::StateSearch::Mode::OneDesign : model::StateSearch::Mode::ByDepth),
      open_(toInner(designs)) {
    const bool isAboutStates = task_.isInvariant() && !task_.violation()->uses(ltl::Op::Actions);
    if (anyOrder && (task_.isDeadlock() || task_.isSafety() || isAboutStates) && !task_.network().hasPriority() &&
        !task_.network().program && !task_.options().bound) {
        persistentSets_.emplace(task_.network(), product_.interpreter(), scope_, context.tuning().persistentSets);
    }
    Lookahead::Queue queue{[this](std::uint32_t position) { return single_ ? position : arrivals()[position].state; }};
    if (!persistentSets_ && !task_.options().bound) {
        queue.dropsStored = single_;
        // An arrival of the next depth can still take in more designs.
        queue.designsAt = [this](std::uint32_t position) {
            return single_                                                 ? allDesigns
                   : position < search_.arrivalsAt(search_.depth()).second ? arrivals()[position].designs
                                                                           : noDesigns;
        };
    }
    if (!single_) {
        queue.prefetch = [this](std::span<const Lookahead::Step> steps) {
            for (const Lookahead::Step& step : steps) {
                search_.prefetch(step.state);
            }
        };
    }
    lookahead_.emplace(context, designs, product_, store(), persistentSets_.has_value(), std::move(queue));
    if (prefix != nullptr) {
        startAfter(*prefix);
    } else {
        product_.forEachStart(open_, [&](const Word* state, DesignSet starting) { search_.arrive(state, starting); });
    }
}

std::unique_ptr<Lookahead> Exploration::lookAheadInStore() {
    return std::make_unique<Lookahead>(context_, scope_.designs(), product_, store(), false,
                                       Lookahead::Queue{[](std::uint32_t position) { return position; }});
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

/// The steps of some designs from a state, as this thread finds them.
class Exploration::OwnSteps {
public:
    OwnSteps(Exploration& search, const Word* state, DesignSet designs)
        : search_(search), state_(state), all(search.product_.expand(state, designs)) {
        search.hashes_.clear();
        for (std::size_t index = 0; index < all.size(); ++index) {
            search.store().prefetch(search.hashes_.emplace_back(search.store().hash(search.product_.target(index))));
        }
    }

    DesignSet badStop() const { return search_.product_.badStop(); }
    static bool mayViolate() { return true; }
    DesignSet designsOf(std::size_t index) const { return all[index].designs; }
    std::uint32_t target(std::size_t index) {
        return search_.store().add(search_.product_.target(index), search_.hashes_[index]).index;
    }
    bool choose() { return search_.persistentSets_->choose(state_, all, search_.chosen_); }
    bool isChosen(std::size_t index) const { return search_.chosen_[index]; }

private:
    Exploration& search_;
    const Word* state_;

public:
    std::span<const Product::Step> all;
};

/// The same from the lookahead, which has the steps of the other designs too.
class Exploration::PreparedSteps {
public:
    PreparedSteps(Exploration& search, const Lookahead::Expansion& expansion, DesignSet designs)
        : search_(search), expansion_(expansion), designs_(designs), all(expansion.steps) {}

    DesignSet badStop() const {
        return expansion_.badStop == noDesigns ? noDesigns : search_.space_.both(expansion_.badStop, designs_);
    }
    bool mayViolate() const { return expansion_.hasViolatingStep; }
    DesignSet designsOf(std::size_t index) const { return search_.space_.both(all[index].designs, designs_); }
    std::uint32_t target(std::size_t index) {
        return all[index].state != Lookahead::unknown
                   ? all[index].state
                   : search_.store()
                         .add(expansion_.targets + index * search_.product_.words(), expansion_.hashes[index])
                         .index;
    }
    bool choose() const { return expansion_.hasPersistentSet; }
    bool isChosen(std::size_t index) const { return all[index].isChosen; }

private:
    Exploration& search_;
    const Lookahead::Expansion& expansion_;
    DesignSet designs_;

public:
    std::span<const Lookahead::Step> all;
};

void Exploration::expand(const Arrival& arrival) {
    const Lookahead::Expansion* prepared = lookahead_->at(search_.explored(), search_.arrivalCount());
    const DesignSet designs = space_.both(arrival.designs, open_);
    if (designs == noDesigns) {
        return;
    }
    if (prepared != nullptr) {
        follow(PreparedSteps(*this, *prepared, designs), designs);
    } else {
        follow(OwnSteps(*this, store()[arrival.state], designs), designs);
    }
}

template <class Steps>
void Exploration::follow(Steps steps, DesignSet designs) {
    if (const DesignSet stopping = steps.badStop(); stopping != noDesigns) {
        fail(stopping, false);
    }
    for (std::size_t index = 0; steps.mayViolate() && index < steps.all.size(); ++index) {
        if (steps.all[index].kind == Kind::Violating) {
            fail(steps.designsOf(index), true);
        }
    }
    if (persistentSets_ && followFew(steps, designs)) {
        return;
    }
    // A loop that is entered within the bound may lead far past it.
    const bool atBound = task_.options().bound == search_.depth() && !task_.isLiveness();
    for (std::size_t index = 0; index < steps.all.size(); ++index) {
        const DesignSet taking = steps.all[index].kind == Kind::Inner ? steps.designsOf(index) : noDesigns;
        if (atBound) {
            pastBound_ = space_.either(pastBound_, taking);
        } else if (taking != noDesigns) {
            search_.arrive(steps.target(index), taking);
        }
    }
}

/// Follows a persistent set, and says whether that was enough. It is if each design gets a step from it; for all but
/// deadlock, a step to a new state, so that no cycle puts the other steps off for ever. A formula must see none of it.
template <class Steps>
bool Exploration::followFew(Steps& steps, DesignSet designs) {
    // A formula's first position follows whichever action comes first.
    const ltl::Violation* formula = task_.violation();
    if ((formula != nullptr && search_.depth() == 0) || !steps.choose()) {
        return false;
    }
    for (std::size_t index = 0; formula != nullptr && index < steps.all.size(); ++index) {
        if (steps.isChosen(index) && formula->sees[steps.all[index].action]) {
            return false;
        }
    }
    for (std::size_t index = 0; index < steps.all.size(); ++index) {
        const bool isFollowed = steps.isChosen(index) && steps.all[index].kind == Kind::Inner;
        if (const DesignSet taking = isFollowed ? steps.designsOf(index) : noDesigns; taking != noDesigns) {
            const DesignSet added = search_.arrive(steps.target(index), taking);
            designs = space_.minus(designs, task_.isDeadlock() ? taking : added);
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
