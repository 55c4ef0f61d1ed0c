#pragma once

#include "ltl/formula.hpp"

#include <partialmodel/options.hpp>

#include <memory>

namespace partialmodel::encode {

/// One property of one network, and how to check it.
class Task {
public:
    /// The network and the property must outlive the task.
    Task(const model::Network& network, const model::Property& property, CheckOptions options);

    /// For a temporal property, it includes the observers of the fluents.
    const model::Network& network() const { return observed_ ? *observed_ : *plain_; }
    /// The network that it was given.
    const model::Network& plainNetwork() const { return *plain_; }
    const model::Property& property() const { return *property_; }
    /// Null unless the property is temporal.
    const ltl::Violation* violation() const { return violation_.get(); }
    const CheckOptions& options() const { return options_; }

    bool isDeadlock() const { return property_->as<model::DeadlockFreedom>() != nullptr; }
    bool isSafety() const { return property_->as<model::Safety>() != nullptr; }
    const model::Progress* progress() const { return property_->as<model::Progress>(); }
    /// Whether a violation can be an infinite run of which no prefix is one.
    bool isLiveness() const { return progress() != nullptr || (violation_ && violation_->needsLoops()); }
    /// The fairness that such a run must have. It is `Choice` for progress, and `None` for all but liveness.
    Fairness fairness() const;
    /// Whether that is weak or strong fairness, which is asked of each thread.
    bool isFairToThreads() const { return fairness() == Fairness::Weak || fairness() == Fairness::Strong; }
    /// Whether the property is `[]p`, with a propositional p.
    bool isInvariant() const { return violation_ && violation_->badPosition(); }
    /// Whether a proof should come with its evidence: it is asked for, and a certificate can hold it.
    bool keepsEvidence() const { return options_.keepEvidence && !plain_->hasVariables(); }
    /// Whether that evidence is an inductive invariant alone.
    bool wantsInvariant() const { return keepsEvidence() && !isLiveness(); }
    /// What the options ask for, if the network and the property allow it.
    Steps steps() const { return steps_; }

private:
    const model::Network* plain_;
    const model::Property* property_;
    CheckOptions options_;
    std::shared_ptr<model::Network> observed_;
    std::shared_ptr<ltl::Violation> violation_;
    Steps steps_;
};

} // namespace partialmodel::encode
