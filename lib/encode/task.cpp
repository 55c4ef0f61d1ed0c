#include "encode/task.hpp"
#include "program/prepare.hpp"
#include <numeric>

namespace partialmodel::encode {
namespace {

/// Observers follow no actions here. Every step is seen, and the propositions are read off the state.
ltl::Violation observeProgram(model::Network& network, model::Temporal formula, bool reduces) {
    for (model::Temporal::Node& node : formula.nodes) {
        if (node.actions == std::vector{model::anyAction}) {
            node.actions.resize(network.actions.size());
            std::iota(node.actions.begin(), node.actions.end(), 0);
        }
    }
    ltl::Violation violation = ltl::observe(network, formula);
    violation.sees.assign(network.actions.size(), true);
    program::Purpose purpose{.claim = formula.claim.value_or(program::none),
                             .reportsAssertions = false,
                             .hasStartStep = true,
                             .reduces = reduces,
                             .workForDeadCells = usualTuning.programs.workForDeadCellsOfFormula};
    for (const model::Fluent& fluent : violation.fluents) {
        purpose.propositions.push_back(fluent.proposition.value());
    }
    network.program = program::prepare(*network.program, purpose);
    return violation;
}

} // namespace

Task::Task(const model::Network& network, const model::Property& property, CheckOptions options)
    : plain_(&network), property_(&property), options_(std::move(options)),
      steps_(options_.steps.value_or(options_.bound ? Steps::Interleaving : Steps::Parallel)) {
    if (const auto* temporal = property.as<model::Temporal>()) {
        observed_ = std::make_shared<model::Network>(network);
        violation_ =
            std::make_shared<ltl::Violation>(network.program ? observeProgram(*observed_, *temporal, options_.reduce)
                                                             : ltl::observe(*observed_, *temporal));
    } else if (network.program && !options_.reduce) {
        observed_ = std::make_shared<model::Network>(network);
        observed_->program = program::prepare(*network.program, {.reduces = false});
    }
    if (network.program && options_.fairness == Fairness::Choice && !options_.fairChoiceInPromela) {
        options_.fairness = Fairness::None;
    }
    // Fairness to threads looks at each state, which parallel steps would skip.
    if (network.program || network.hasPriority() || isFairToThreads() || (violation_ && violation_->countsSteps())) {
        steps_ = Steps::Interleaving;
    }
}

Fairness Task::fairness() const {
    return progress() != nullptr ? Fairness::Choice : isLiveness() ? options_.fairness : Fairness::None;
}

} // namespace partialmodel::encode
