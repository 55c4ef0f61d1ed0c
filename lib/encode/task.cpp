#include "encode/task.hpp"

namespace partialmodel::encode {

Task::Task(const model::Network& network, const model::Property& property, CheckOptions options)
    : plain_(&network), property_(&property), options_(std::move(options)),
      steps_(options_.steps.value_or(options_.bound ? Steps::Interleaving : Steps::Parallel)) {
    if (const auto* temporal = property.as<model::Temporal>()) {
        observed_ = std::make_shared<model::Network>(network);
        violation_ = std::make_shared<ltl::Violation>(ltl::observe(*observed_, *temporal));
    }
    if (network.hasPriority() || (violation_ && violation_->countsSteps())) {
        steps_ = Steps::Interleaving;
    }
}

bool Task::wantsInvariant() const {
    return options_.keepEvidence && progress() == nullptr && !(violation_ && violation_->needsLoops()) &&
           !plain_->hasVariables();
}

bool Task::dependsOnFairness() const {
    return violation_ && violation_->needsLoops() && options_.fairness == Fairness::Choice;
}

} // namespace partialmodel::encode
