#pragma once

#include "engine/explicit/lookahead.hpp"
#include "engine/explicit/persistent_sets.hpp"
#include "model/state_search.hpp"

namespace partialmodel::engine {

/// The search of a product for violations. A design is dropped as soon as it fails.
///
/// It can be interrupted at any point and resumed.
class Exploration {
public:
    using Arrival = model::StateSearch::Arrival;
    struct Failure {
        DesignSet designs;
        std::uint32_t arrival;
        /// Whether the violation is a step from there, and not a stop.
        bool takesStep;
    };

    /// With `anyOrder`, independent steps are not tried in every order, and runs are no longer shortest. With a
    /// `prefix`, a run of the one design, the search starts where that ends.
    Exploration(const Context& context, DesignSet designs, bool anyOrder, const model::Run* prefix = nullptr);

    /// Explores the next arrival.
    void advance();
    bool finished() const { return search_.finished() || open_ == logic::noDesigns; }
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
    /// Whether the partial-order reduction has left out a step.
    bool skippedSteps() const { return skippedSteps_; }

    const std::deque<Arrival>& arrivals() const { return search_.arrivals(); }
    std::size_t depthOf(std::size_t arrival) const { return search_.depthOf(arrival); }
    DesignSet reached(std::uint32_t state) const { return search_.reached(state); }
    Product& product() { return product_; }
    model::StateStore& store() { return search_.store(); }
    std::size_t bytes() const { return search_.bytes(); }
    std::size_t explored() const { return search_.explored(); }

    /// For a pass over the stored states in their order.
    std::unique_ptr<Lookahead> lookAheadInStore();

    /// The run by which a design, given as an inner set, makes an arrival.
    model::Run runTo(std::uint32_t arrival, DesignSet design);
    model::Run runOf(const Failure& failure, DesignSet design);

private:
    class OwnSteps;
    class PreparedSteps;

    void startAfter(const model::Run& prefix);
    void expand(const Arrival& arrival);
    template <class Steps>
    void follow(Steps steps, DesignSet designs);
    template <class Steps>
    bool followFew(Steps& steps, DesignSet designs);
    void fail(DesignSet designs, bool takesStep);

    std::optional<std::size_t> stepBetween(std::uint32_t from, std::uint32_t to, DesignSet design);

    Context context_;
    const Task& task_;
    logic::DesignSpace& space_;
    logic::Scope scope_;
    bool single_;
    Product product_;
    std::optional<PersistentSets> persistentSets_;
    model::StateSearch search_;
    bool skippedSteps_ = false;
    DesignSet open_;
    DesignSet pastBound_ = logic::noDesigns;
    std::vector<Failure> failures_;
    std::vector<std::uint64_t> hashes_;
    std::vector<bool> chosen_;
    std::optional<Lookahead> lookahead_;
};

/// The states of a finished search, as an invariant of its open designs. Null if it skipped steps, or is too large.
SharedInvariant reachedStates(const Context& context, Exploration& search);

} // namespace partialmodel::engine
