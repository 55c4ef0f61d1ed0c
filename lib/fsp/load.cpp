#include "fsp/load.hpp"

#include "features/files.hpp"
#include "fsp/aut.hpp"

#include "features/attributes.hpp"
#include "fsp/definitions.hpp"
#include "fsp/no_behaviour.hpp"
#include "fsp/parse.hpp"
#include "fsp/state_tests.hpp"
#include "model/state_fluents.hpp"
#include "syntax/costs.hpp"
#include "syntax/decision_table.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace partialmodel::fsp {
namespace {

using syntax::DecisionTable;

template <class Kind>
void forEach(const std::vector<Declaration>& declarations, const auto& visit) {
    for (const Declaration& declaration : declarations) {
        if (const Kind* found = std::get_if<Kind>(&declaration.what)) {
            visit(*found);
        }
    }
}

/// Constants, ranges, sets and decisions may each use those before them.
void defineValues(const std::vector<Declaration>& declarations, syntax::Evaluator& evaluator,
                  DecisionTable& decisions) {
    const auto define = [&]<class Kind>(const Kind& definition) {
        if constexpr (std::is_same_v<Kind, DecisionDefinition>) {
            decisions.declare(definition);
        } else if constexpr (requires { evaluator.define(definition); }) {
            evaluator.define(definition);
        }
    };
    for (const Declaration& declaration : declarations) {
        std::visit(define, declaration.what);
    }
    evaluator.checkOverrides();
    evaluator.remember();
    decisions.checkNames();
}

syntax::ActionLookup lookupIn(const model::Network& network) {
    std::unordered_map<std::string_view, ActionId> named;
    for (ActionId action = 0; action < network.actions.size(); ++action) {
        if (network.actions[action].visibility != model::Visibility::Internal) {
            named.emplace(network.actions[action].name, action);
        }
    }
    return [named = std::move(named)](const std::string& label) {
        const auto found = named.find(label);
        return found == named.end() ? std::vector<ActionId>() : std::vector{found->second};
    };
}

void addProgress(const std::vector<Declaration>& declarations, const syntax::ActionLookup& lookup,
                 syntax::Evaluator& evaluator) {
    std::set<std::string> names;
    forEach<ProgressDefinition>(declarations, [&](const ProgressDefinition& progress) {
        for (const auto& [index, scope] : evaluator.instances(progress.indices, {})) {
            const std::string name = syntax::dotted(progress.name.text, index);
            if (!names.insert(name).second) {
                evaluator.fail(progress.name.span, fmt::format("the progress property {} is defined twice", name));
            }
            model::Progress::Goal goal{name, actionsOf(progress.actions, scope, lookup, evaluator)};
            if (!progress.onlyIf.parts.empty()) {
                goal.onlyIf = actionsOf(progress.onlyIf, scope, lookup, evaluator);
            }
            evaluator.model().properties.push_back(
                {name, model::Progress{{std::move(goal)}}, true, progress.name.span.begin});
        }
    });
}

void defineAssertions(const std::vector<Declaration>& declarations, syntax::Assertions& assertions) {
    const auto define = [&](const auto& definition) { assertions.define(definition); };
    forEach<syntax::FluentDefinition>(declarations, define);
    forEach<syntax::AssertDefinition>(declarations, define);
    forEach<syntax::PossibleDefinition>(declarations, define);
}

/// Lowers the system of a copy of the model, only to meet them.
MaybeTransitions findMaybes(model::PartialModel model, const std::vector<Declaration>& declarations,
                            const LoadOptions& options, const Budget& budget) {
    syntax::Evaluator evaluator(model, budget, options.constants);
    syntax::Conditions conditions(evaluator);
    DecisionTable decisions(evaluator, conditions);
    defineValues(declarations, evaluator, decisions);
    syntax::Assertions assertions(evaluator, conditions);
    defineAssertions(declarations, assertions);
    MaybeTransitions maybes;
    Context context(evaluator, conditions, decisions.order());
    context.maybes = &maybes;
    Definitions(declarations, assertions, context, nullptr).lowerSystem(options.system);
    maybes.areDeclared = true;
    return maybes;
}

} // namespace

model::PartialModel load(model::Sources sources, const LoadOptions& options, const Budget& budget,
                         std::vector<Expanded>* expanded) {
    model::PartialModel model{.notation = model::Notation::Fsp, .sources = std::move(sources)};
    bool hasMaybe = false;
    const std::vector<Declaration> declarations = parse(model.sources, model.diagnostics, budget, &hasMaybe);
    const features::Forest forest = features::read(model, budget);
    model.attributes = features::numericAttributes(forest, model.network.formulas);
    MaybeTransitions maybes = hasMaybe ? findMaybes(model, declarations, options, budget) : MaybeTransitions();
    forEach<Import>(declarations,
                    [&](const Import& import) { model.sources.imports.push_back(pathOf(import, model.sources)); });

    syntax::Evaluator evaluator(model, budget, options.constants);
    syntax::Conditions conditions(evaluator);
    DecisionTable decisions(evaluator, conditions);
    defineValues(declarations, evaluator, decisions);
    for (const model::Decision& decision : maybes.decisions) {
        decisions.declare(decision);
    }
    forEach<Requirement>(declarations, [&](const Requirement& requirement) {
        Scope scope;
        evaluator.expand(requirement.ranges, scope,
                         [&](const std::string&) { conditions.require(requirement.condition, scope); });
    });
    conditions.assume(options.assumptions);
    forEach<syntax::CostDefinition>(declarations, [&](const auto& cost) { declareCost(cost, conditions); });

    syntax::Assertions assertions(evaluator, conditions);
    defineAssertions(declarations, assertions);

    Context context(evaluator, conditions, decisions.order());
    context.maybes = hasMaybe ? &maybes : nullptr;
    context.asFirstRelease = options.asFirstRelease;
    Definitions definitions(declarations, assertions, context, expanded);
    const bool hasBehaviour =
        !definitions.empty() ||
        (model.decisions.empty() && features::formatOf(model.sources.name(0)) == features::Format::None);
    if (hasBehaviour) {
        definitions.lowerSystem(options.system);
        model.properties.push_back({"deadlock", model::DeadlockFreedom()});
        model.properties.push_back({"safety", model::Safety()});
        model.properties.push_back({"progress", model::defaultProgress(model.network), false});
    } else {
        model.system = forest.roots.empty() ? std::filesystem::path(model.sources.name(0)).stem().string()
                                            : forest.features[forest.roots[0]].name;
        if (!options.system.empty() && options.system != model.system) {
            throw InputError(fmt::format("the model has no process '{}', nor any other", options.system));
        }
    }
    const syntax::ActionLookup lookup = lookupIn(model.network);
    addProgress(declarations, lookup, evaluator);
    assertions.useStates(statesIn(context));
    assertions.addProperties(options, lookup);
    model::observeStates(model, budget);
    conditions.rejectFaults(context.space);
    if (!hasBehaviour) {
        finishWithoutBehaviour(model);
    }
    return model;
}

} // namespace partialmodel::fsp
