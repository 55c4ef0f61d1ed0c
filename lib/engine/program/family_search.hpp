#pragma once

#include "engine/program/fair_cycles.hpp"
#include "engine/program/table_review.hpp"

#include <boost/dynamic_bitset.hpp>

namespace partialmodel::engine {

/// Finds the designs of a program that violate a property, in one search of them all. It keeps no runs.
///
/// Each state has the designs that reach it, and passes them on again when they grow. It sweeps through the states in
/// the order of their discovery, so that what reaches a state by many ways is mostly passed on once. It looks for
/// loops at the end, and at growing intervals before, since a design that has failed need not be explored further.
class FamilySearch {
public:
    FamilySearch(const Context& context, DesignSet designs);

    bool covers(DesignSet designs) const { return space_.includes(covered_, designs); }
    /// Gives up all other designs.
    void narrow(DesignSet designs);
    /// Visits at most so many states. It may throw `Interrupted`, and go on afterwards.
    void proceed(std::size_t states);
    bool finished() const { return isFinished_ || open_ == logic::noDesigns; }
    DesignSet failing() const { return failing_; }
    std::size_t explored() const { return explored_; }
    std::size_t states() const { return product_ ? product_->states() : 0; }
    std::size_t bytes() const;

private:
    struct Arrivals {
        DesignSet reached = logic::noDesigns;
        bool isWaiting = false;
    };

    void start();
    void arrive(const GraphProduct::Step& step);
    void visit(StateGraph::Node node);
    void fail(DesignSet designs);
    void lookForLoops();
    FairCycles graphAfterAcceptance();

    Context context_;
    logic::DesignSpace& space_;
    const Tuning::Programs& tuning_;
    TableReview review_;
    std::optional<GraphProduct> product_;
    ProductMap<Arrivals> arrivals_;
    /// The nodes that wait with some state of the automaton.
    boost::dynamic_bitset<> waiting_;
    std::size_t cursor_ = 0;
    /// The states of the automaton that an accepting step has led to.
    std::vector<bool> followsAcceptance_;
    std::optional<FairCycles> cycles_;
    /// The visits there had been at the last look for loops.
    std::size_t lookedAt_ = 0;

    bool hasStarted_ = false;
    bool isFinished_ = false;
    std::size_t explored_ = 0;
    DesignSet covered_;
    DesignSet open_;
    DesignSet failing_ = logic::noDesigns;
};

} // namespace partialmodel::engine
