#include "api/model_data.hpp"
#include "verdict/lint.hpp"

#include <partialmodel/lints.hpp>

#include <fmt/format.h>

namespace partialmodel {
namespace {

Lint describe(const model::PartialModel& model, const verdict::DeadBranch& branch) {
    const model::Action& action = model.network.actions[branch.transition->action];
    const std::string others =
        branch.otherCopies == 0
            ? ""
            : fmt::format(" (nor can its {} other cop{})", branch.otherCopies, branch.otherCopies == 1 ? "y" : "ies");
    return {Lint::Kind::UnreachableBranch, action.name,
            model.sources.diagnostic(Severity::Warning, branch.transition->where,
                                     fmt::format("this branch is unreachable: in no design can {} take {} here{}",
                                                 branch.process->name, action.name, others))};
}

Lint describe(const model::PartialModel& model, const model::Decision& decision) {
    return {Lint::Kind::IdleDecision, decision.name,
            model.sources.diagnostic(
                Severity::Warning, decision.where,
                fmt::format("the decision {} changes no behaviour of {}", decision.name, model.system))};
}

} // namespace

Lints findLints(const Model& model, const Control& control, std::chrono::milliseconds allowance) {
    const model::PartialModel& inner = model.data().model;
    const Budget whole(control);
    Budget budget = whole;
    std::optional<model::Designs> designs;
    Lints lints;
    if (inner.network.processes.empty() || inner.network.program) {
        model::requireConsistent(inner, designs.emplace(inner, budget, model::Holder::Either));
        return lints;
    }
    const auto attempt = [&](const std::function<void()>& search) {
        try {
            budget = whole;
            if (!designs) {
                model::requireConsistent(inner, designs.emplace(inner, budget, model::Holder::Either));
            }
            budget = whole.withTimeLimit(allowance);
            search();
        } catch (const Interrupted& interruption) {
            lints.stoppedBecause = interruption.what();
        }
    };

    verdict::TransitionFlags dead;
    for (const model::Process& process : inner.network.processes) {
        dead.emplace_back(process.transitions.size());
    }
    attempt([&] { verdict::findDeadTransitions(inner.network, *designs, dead); });
    for (const verdict::DeadBranch& branch : verdict::listDeadBranches(inner.network, dead)) {
        lints.found.push_back(describe(inner, branch));
    }
    attempt([&] {
        for (const logic::VariableId decision : verdict::findIdleDecisions(inner, *designs, dead)) {
            lints.found.push_back(describe(inner, inner.decisions[decision]));
        }
    });
    return lints;
}

} // namespace partialmodel
