#pragma once

#include "engine/persistent_sets.hpp"

#include <deque>

namespace partialmodel::engine {

/// Breadth-first search of a product for all designs of a set at once. Each state carries the designs that have reached
/// it, so behaviour that they share is explored once. A design is dropped as soon as it fails.
///
/// It can be interrupted at any point and resumed.
class Exploration {
public:
    /// Designs arriving at a state for the first time, all at the same depth.
    struct Arrival {
        std::uint32_t state;
        DesignSet designs;
        /// The arrival that the first of them came from.
        std::uint32_t parent;
    };
    struct Failure {
        DesignSet designs;
        std::uint32_t arrival;
        /// Whether the violation is a step from there, and not a stop.
        bool takesStep;
    };

    /// With `anyOrder`, independent steps are not tried in every order, and runs are no longer shortest.
    Exploration(const Task& task, logic::DesignSpace& space, DesignSet designs, bool anyOrder);

    /// Explores the next arrival.
    void advance();
    bool finished() const { return next_ == arrivals_.size() || open_ == logic::noDesigns; }
    /// Gives up all other designs.
    void narrow(DesignSet designs) { open_ = space_.both(open_, toInner(designs)); }

    /// In a search of one design, the sets in here are constants, and `allDesigns` means that design.
    DesignSet toInner(DesignSet designs) const;
    DesignSet toOuter(DesignSet designs) const { return single_ ? space_.both(designs, scope_.designs()) : designs; }

    /// The designs that have neither failed nor been given up.
    DesignSet open() const { return open_; }
    /// Those that go on, or fail, past the bound.
    DesignSet pastBound() const { return pastBound_; }
    /// Shallowest first.
    const std::vector<Failure>& failures() const { return failures_; }
    const std::deque<Arrival>& arrivals() const { return arrivals_; }
    std::size_t depthOf(std::size_t arrival) const;
    DesignSet reached(std::uint32_t state) const { return single_ ? logic::allDesigns : reached_[state].designs; }
    Product& product() { return product_; }
    model::StateStore& store() { return store_; }
    std::size_t bytes() const { return store_.bytes() + 12 * arrivals_.size() + 8 * reached_.size(); }
    std::size_t explored() const { return next_; }

    /// The run by which a design, given as an inner set, makes an arrival.
    model::Run runTo(std::uint32_t arrival, DesignSet design);
    model::Run runOf(const Failure& failure, DesignSet design);

private:
    struct Reached {
        DesignSet designs;
        std::uint32_t lastArrival;
    };

    /// Returns the designs for which the state is new.
    DesignSet arrive(const Word* state, std::uint64_t hash, DesignSet designs);
    void fail(DesignSet designs, bool takesStep);
    bool followFew(const Word* state, std::span<const Product::Step> steps, DesignSet designs);
    std::optional<std::size_t> stepBetween(std::uint32_t from, std::uint32_t to, DesignSet design);

    const Task& task_;
    logic::DesignSpace& space_;
    logic::Scope scope_;
    bool single_;
    Product product_;
    std::optional<PersistentSets> persistentSets_;
    model::StateStore store_;
    std::deque<Arrival> arrivals_;
    std::deque<Reached> reached_;
    /// For each depth so far, the number of arrivals up to and at it.
    std::vector<std::uint32_t> depthEnds_;
    std::uint32_t next_ = 0;
    DesignSet open_;
    DesignSet pastBound_ = logic::noDesigns;
    std::vector<Failure> failures_;
    std::vector<std::uint64_t> hashes_;
    std::vector<bool> chosen_;
};

} // namespace partialmodel::engine
