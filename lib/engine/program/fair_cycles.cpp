#include "engine/program/fair_cycles.hpp"

#include "lts/components.hpp"

#include <boost/dynamic_bitset.hpp>

#include <numeric>

namespace partialmodel::engine {

using logic::noDesigns;

FairCycles::FairCycles(std::vector<Edge> edges, std::uint32_t states, std::vector<GraphProduct::Duties> duties,
                       logic::DesignSpace& space)
    : space_(space), edges_(std::move(edges)), states_(states), duties_(std::move(duties)) {
    keepPromisingComponents();
    index();
}

/// A design's cycles lie within the components of the graph of all designs. Most of those lack some response.
void FairCycles::keepPromisingComponents() {
    lts::Lts skeleton;
    for (auto edge = edges_.begin(); skeleton.size() < states_; skeleton.closeState()) {
        for (; edge != edges_.end() && edge->from == skeleton.size(); ++edge) {
            skeleton.add(lts::tau, edge->to);
        }
    }
    const lts::Classes components = lts::tauComponents(skeleton, space_.budget());
    std::erase_if(edges_, [&](const Edge& edge) { return components.of[edge.from] != components.of[edge.to]; });

    std::vector<GraphProduct::Marks> marksOfKind;
    std::uint64_t alwaysRequested = ~std::uint64_t{0};
    for (const GraphProduct::Duties& duties : duties_) {
        alwaysRequested &= marksOfKind.emplace_back(GraphProduct::marksOf(duties)).requested;
    }
    std::vector<std::uint64_t> unmet(components.count, alwaysRequested);
    for (const Edge& edge : edges_) {
        unmet[components.of[edge.from]] &= ~marksOfKind[edge.kind].responded;
    }
    std::erase_if(edges_, [&](const Edge& edge) { return unmet[components.of[edge.from]] != 0; });
}

/// Leaves out the edges without designs and the states without edges, which makes the later passes quicker.
void FairCycles::index() {
    std::erase_if(edges_, [](const Edge& edge) { return edge.designs == noDesigns; });
    std::vector<std::uint32_t> numbers(states_ + 1);
    for (const Edge& edge : edges_) {
        numbers[edge.from + 1] = numbers[edge.to + 1] = 1;
    }
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    states_ = numbers.back();
    firstLeaving_.assign(states_ + 1, 0);
    firstEntering_.assign(states_ + 1, 0);
    for (Edge& edge : edges_) {
        edge = {numbers[edge.from], numbers[edge.to], edge.designs, edge.kind};
        ++firstLeaving_[edge.from + 1];
        ++firstEntering_[edge.to];
    }
    std::partial_sum(firstLeaving_.begin(), firstLeaving_.end(), firstLeaving_.begin());
    std::partial_sum(firstEntering_.begin(), firstEntering_.end(), firstEntering_.begin());
    entering_.resize(edges_.size());
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
        entering_[--firstEntering_[edges_[edge].to]] = edge;
    }
}

/// Visits each state with the edges that enter it, and again whenever a visit wakes it. It sweeps against the order of
/// discovery, so most of what a state learns from its successors is passed on at once.
template <class Visit>
void FairCycles::settle(Visit visit) {
    boost::dynamic_bitset<> waiting(states_);
    waiting.set();
    const auto wake = [&](std::uint32_t state) { waiting.set(states_ - 1 - state); };
    for (std::size_t at = waiting.find_first(); at != boost::dynamic_bitset<>::npos;) {
        waiting.reset(at);
        const std::size_t state = states_ - 1 - at;
        const std::span<const std::uint32_t> entering(entering_.data() + firstEntering_[state],
                                                      entering_.data() + firstEntering_[state + 1]);
        space_.budget().tick(2 + 2 * entering.size());
        visit(state, entering, wake);
        at = waiting.find_next(at);
        at = at == boost::dynamic_bitset<>::npos ? waiting.find_first() : at;
    }
}

void FairCycles::dropDeadEnds() {
    settle([&](std::size_t state, std::span<const std::uint32_t> entering, const auto& wake) {
        DesignSet goingOn = noDesigns;
        for (std::uint32_t edge = firstLeaving_[state]; edge < firstLeaving_[state + 1]; ++edge) {
            goingOn = space_.either(goingOn, edges_[edge].designs);
        }
        for (const std::uint32_t number : entering) {
            Edge& edge = edges_[number];
            if (const DesignSet left = space_.both(edge.designs, goingOn); std::exchange(edge.designs, left) != left) {
                wake(edge.from);
            }
        }
    });
}

/// Says whether any edge has lost a design.
bool FairCycles::dropUnanswered(std::size_t duty) {
    std::vector<DesignSet> answered(states_);
    for (const Edge& edge : edges_) {
        space_.budget().tick();
        if (const DesignSet responds = duties_[edge.kind][duty].responds; responds != noDesigns) {
            answered[edge.from] = space_.either(answered[edge.from], space_.both(edge.designs, responds));
        }
    }
    settle([&](std::size_t state, std::span<const std::uint32_t> entering, const auto& wake) {
        for (const std::uint32_t number : entering.first(answered[state] == noDesigns ? 0 : entering.size())) {
            const Edge& edge = edges_[number];
            const DesignSet all = space_.either(answered[edge.from], space_.both(edge.designs, answered[state]));
            if (std::exchange(answered[edge.from], all) != all) {
                wake(edge.from);
            }
        }
    });
    bool hasChanged = false;
    for (Edge& edge : edges_) {
        space_.budget().tick();
        const auto [requests, responds] = duties_[edge.kind][duty];
        const DesignSet lost =
            space_.minus(space_.minus(space_.both(edge.designs, requests), answered[edge.to]), responds);
        edge.designs = space_.minus(edge.designs, lost);
        hasChanged = hasChanged || lost != noDesigns;
    }
    return hasChanged;
}

DesignSet FairCycles::designs() {
    while (!edges_.empty() && idleDuties_ < duties_[0].size()) {
        // An interrupted pass may have changed something.
        const std::size_t idleBefore = std::exchange(idleDuties_, 0);
        if (idleBefore == 0) {
            dropDeadEnds();
            index();
        }
        idleDuties_ = dropUnanswered(nextDuty_) ? 0 : idleBefore + 1;
        nextDuty_ = (nextDuty_ + 1) % duties_[0].size();
    }
    DesignSet cyclic = noDesigns;
    for (const Edge& edge : edges_) {
        cyclic = space_.either(cyclic, edge.designs);
    }
    return cyclic;
}

} // namespace partialmodel::engine
