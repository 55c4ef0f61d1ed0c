#include "edit/likeness.hpp"
#include "edit/merge/drafts.hpp"
#include "edit/reload.hpp"
#include "logic/design_queries.hpp"
#include "model/designs.hpp"

#include <partialmodel/edit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel {
namespace {

using edit::Inputs;

/// A draft, read back.
class Merged {
public:
    /// Throws `InputError` if it is no model, or has not one design for each input.
    Merged(const Inputs& inputs, const edit::Draft& draft) : inputs_(inputs) {
        const model::PartialModel& first = inputs[0].data.model;
        model::Sources file;
        file.add("the merged model", draft.text);
        model_ = edit::reload(first.notation, std::move(file), {}, inputs.budget());
        model::Designs designs(model_, inputs.budget());
        const auto selector = std::ranges::find(model_.decisions, inputs.decision(), &model::Decision::name);
        for (int value = 1; selector != model_.decisions.end() && std::cmp_less_equal(value, inputs.size()); ++value) {
            const logic::DesignSet own = designs.space.both(
                designs.all, designs.space.within(selector - model_.decisions.begin(), {value, value}));
            if (logic::count(designs.space, own) == "1") {
                const logic::Valuation design = logic::first(designs.space, own);
                designs_.emplace_back(design.begin(), design.end());
            }
        }
        if (designs_.size() != inputs.size()) {
            throw InputError("the result would not have one design for each of them");
        }
    }

    bool behavesAsInputs() const {
        for (std::size_t input = 0; input < inputs_.size(); ++input) {
            edit::Likeness likeness(model_, designs_[input], inputs_[input].data.model, inputs_.budget());
            if (!likeness.sameDecisions() || !likeness.sameBehaviour()) {
                return false;
            }
        }
        return true;
    }

    /// In Archface-U, whether a behaviour is a thread depends on who else calls its receiver, and whether a receiver
    /// is a lock on all of its methods. So each can change when other inputs are added.
    void requireSameRoles() const {
        std::set<std::pair<model::Role, std::string>> expected;
        for (std::size_t input = 0; input < inputs_.size(); ++input) {
            expected.merge(rolesIn(inputs_[input].data.model));
        }
        std::vector<std::pair<model::Role, std::string>> changed;
        std::ranges::set_symmetric_difference(expected, rolesIn(model_), std::back_inserter(changed));
        if (!changed.empty()) {
            throw InputError(fmt::format("{} would be a thread in one design and a protocol in another; rename it",
                                         changed.front().second));
        }
    }

    void warnOfChangedConsistency(std::vector<Diagnostic>& warnings) const {
        for (std::size_t input = 0; input < inputs_.size(); ++input) {
            const model::PartialModel& own = inputs_[input].data.model;
            logic::Valuation design;
            std::ranges::transform(designs_[input], std::back_inserter(design), [](auto value) { return *value; });
            if (isConsistent(model_, design) != isConsistent(own, inputs_[input].design)) {
                warnings.push_back(own.sources.diagnostic(
                    Severity::Warning, {0, 0},
                    fmt::format("the design {} behaves as this model, but differs from it in consistency",
                                inputs_.conditionFor({input}))));
            }
        }
    }

private:
    static std::set<std::pair<model::Role, std::string>> rolesIn(const model::PartialModel& model) {
        std::set<std::pair<model::Role, std::string>> roles;
        for (const model::Process& process : model.network.processes) {
            if (process.role == model::Role::Thread || !process.alphabet.empty()) {
                roles.emplace(process.role, process.name);
            }
        }
        return roles;
    }

    static bool isConsistent(const model::PartialModel& model, const logic::Valuation& design) {
        const logic::Evaluation truth(model.network.formulas, design);
        return std::ranges::all_of(model.properties.front().as<model::Consistency>()->conditions, std::cref(truth),
                                   &model::Consistency::Condition::holds);
    }

    const Inputs& inputs_;
    model::PartialModel model_;
    std::vector<edit::Fixed> designs_;
};

Merger finish(const Inputs& inputs, edit::Draft draft, const Merged& merged) {
    if (inputs[0].data.model.notation == model::Notation::Archface) {
        merged.warnOfChangedConsistency(draft.warnings);
    }
    return {std::move(draft.text), inputs.decision(), std::move(draft.warnings)};
}

} // namespace

Merger merge(const std::vector<Model>& models, const Control& control) {
    const Budget budget(control);
    Inputs inputs(models, budget);
    const bool isFsp = inputs[0].data.model.notation == model::Notation::Fsp;
    try {
        const edit::Draft draft = isFsp ? edit::mergeFspSources(inputs) : edit::mergeArchfaceSources(inputs);
        if (const Merged merged(inputs, draft); merged.behavesAsInputs()) {
            return finish(inputs, draft, merged);
        }
    } catch (const InputError&) {
        // The definitions do not fit together, so the states are merged instead.
    }
    try {
        edit::Draft draft = isFsp ? edit::mergeFspStates(inputs) : edit::mergeArchfaceStates(inputs);
        const Merged merged(inputs, draft);
        if (!isFsp) {
            merged.requireSameRoles();
        }
        draft.warnings.push_back({.severity = Severity::Note,
                                  .message = "the models are not built alike, so they are merged state by state"});
        return finish(inputs, draft, merged);
    } catch (const InputError& error) {
        throw InputError("the models cannot be merged: " + error.diagnostics().front().message);
    }
}

} // namespace partialmodel
