#include "model/state_search.hpp"

namespace partialmodel::model {

logic::DesignSet StateSearch::arriveWithSet(std::uint32_t state, logic::DesignSet designs) {
    while (reached_.size() <= state) {
        reached_.emplace_back();
    }
    Reached& known = reached_[state];
    const logic::DesignSet added = space_.minus(designs, known.designs);
    if (added == logic::noDesigns) {
        return added;
    }
    // Operations on sets can be interrupted, so they come before any change.
    const logic::DesignSet all = space_.either(known.designs, designs);
    if (known.designs == logic::noDesigns || known.lastArrival < firstWaiting_) {
        known.lastArrival = enqueue(state, added);
    } else if (mode_ == Mode::ByDepth) {
        arrivals_[known.lastArrival].designs = space_.either(arrivals_[known.lastArrival].designs, added);
    }
    known.designs = all;
    return added;
}

std::size_t StateSearch::depthOf(std::size_t arrival) const {
    return std::ranges::upper_bound(depthEnds_, arrival) - depthEnds_.begin();
}

} // namespace partialmodel::model
