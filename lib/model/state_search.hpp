#pragma once

#include "logic/design_space.hpp"
#include "model/state_store.hpp"

#include <deque>

namespace partialmodel::model {

/// The one search of a state space: breadth first, for all designs at once. Each state carries the designs that have
/// reached it, so behaviour that they share is explored once.
///
///     interpreter.forEachStart(designs, [&](const Word* state, DesignSet set) { search.arrive(state, set); });
///     while (!search.finished()) {
///         search.advance([&](const Arrival& arrival) { /* call `arrive` for each successor */ });
///     }
///
/// It can be interrupted at any point and resumed.
class StateSearch {
public:
    enum class Mode : std::uint8_t {
        /// Every set is `allDesigns`, and none is stored.
        OneDesign,
        /// Each design reaches each state at its own least depth.
        ByDepth,
        /// A state that is waiting takes in all designs that come meanwhile. That expands fewer, but depths are lost,
        /// and `reached` takes the place of an arrival's designs.
        AnyDepth,
    };
    /// Designs arriving at a state for the first time.
    struct Arrival {
        std::uint32_t state;
        logic::DesignSet designs;
        /// The arrival that the first of them came from.
        std::uint32_t parent;
    };

    StateSearch(logic::DesignSpace& space, std::size_t words, Mode mode) : space_(space), mode_(mode), store_(words) {}

    /// Both return the designs for which the state is new. For one design, states must arrive in the store's order.
    logic::DesignSet arrive(const Word* state, logic::DesignSet designs) {
        return arrive(store_.add(state).index, designs);
    }
    logic::DesignSet arrive(std::uint32_t state, logic::DesignSet designs) {
        if (mode_ != Mode::OneDesign) {
            return arriveWithSet(state, designs);
        }
        if (state != arrivalCount_) {
            return logic::noDesigns;
        }
        enqueue(state, designs);
        return designs;
    }

    bool finished() const { return next_ == arrivalCount_; }
    /// Hands the next arrival to `expand`. If that throws, the next call hands over the same one.
    template <class Expand>
    void advance(Expand expand) {
        if (depthEnds_.empty() || next_ == depthEnds_.back()) {
            depthEnds_.push_back(arrivalCount_);
        }
        firstWaiting_ = mode_ == Mode::AnyDepth ? next_ + 1 : depthEnds_.back();
        expand(arrivals_[next_]);
        ++next_;
    }

    /// The number of arrivals expanded, which during `advance` is the index of the one in hand.
    std::uint32_t explored() const { return next_; }
    /// The depth of the arrival in hand.
    std::size_t depth() const { return depthEnds_.size() - 1; }
    std::size_t depthOf(std::size_t arrival) const;
    /// The indices of the arrivals at a depth that the search has begun: the first, and the one past the last.
    std::pair<std::uint32_t, std::uint32_t> arrivalsAt(std::size_t depth) const {
        return {depth == 0 ? 0 : depthEnds_[depth - 1], depthEnds_[depth]};
    }
    const std::deque<Arrival>& arrivals() const { return arrivals_; }
    logic::DesignSet reached(std::uint32_t state) const {
        return mode_ == Mode::OneDesign  ? logic::allDesigns
               : state < reached_.size() ? reached_[state].designs
                                         : logic::noDesigns;
    }

    /// Starts to load what an arrival at this state will read.
    void prefetch(std::uint32_t state) const {
        if (state < reached_.size()) {
            __builtin_prefetch(&reached_[state]);
        }
    }
    std::uint32_t arrivalCount() const { return arrivalCount_; }

    StateStore& store() { return store_; }
    std::size_t bytes() const {
        return store_.bytes() + sizeof(Arrival) * arrivalCount_ + sizeof(Reached) * reached_.size();
    }

private:
    struct Reached {
        logic::DesignSet designs = logic::noDesigns;
        std::uint32_t lastArrival = 0;
    };

    logic::DesignSet arriveWithSet(std::uint32_t state, logic::DesignSet designs);
    std::uint32_t enqueue(std::uint32_t state, logic::DesignSet designs) {
        arrivals_.push_back({state, designs, next_});
        return arrivalCount_++;
    }

    logic::DesignSpace& space_;
    Mode mode_;
    StateStore store_;
    std::deque<Arrival> arrivals_;
    std::uint32_t arrivalCount_ = 0;
    std::deque<Reached> reached_;
    /// For each depth so far, the number of arrivals up to and at it.
    std::vector<std::uint32_t> depthEnds_;
    std::uint32_t next_ = 0;
    /// Arrivals from this one on can still take in more designs.
    std::uint32_t firstWaiting_ = 0;
};

} // namespace partialmodel::model
