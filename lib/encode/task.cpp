#include "encode/task.hpp"

namespace partialmodel::encode {

Task::Task(const model::Network& network, const model::Property& property, CheckOptions options)
    : plain_(&network), property_(&property), options_(std::move(options)),
      steps_(options_.steps.value_or(options_.bound ? Steps::Interleaving : Steps::Parallel)) {
    if (const auto* temporal = property.as<model::Temporal>()) {
        observed_ = std::make_shared<model::Network>(network);
        violation_ = std::make_shared<ltl::Violation>(ltl::observe(*observed_, *temporal));
    }
    // Fairness to threads looks at each state, which parallel steps would skip.
    if (network.hasPriority() || isFairToThreads() || (violation_ && violation_->countsSteps())) {
        steps_ = Steps::Interleaving;
    }
}

Fairness Task::fairness() const {
    return progress() != nullptr ? Fairness::Choice : isLiveness() ? options_.fairness : Fairness::None;
}

} // namespace partialmodel::encode
