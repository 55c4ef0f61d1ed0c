#include "archface/lowering.hpp"

#include "archface/arrays.hpp"
#include "archface/assembler.hpp"
#include "archface/load.hpp"
#include "archface/parse.hpp"
#include "archface/unfolder.hpp"
#include "archface/usage.hpp"
#include "syntax/assertions.hpp"
#include "syntax/costs.hpp"
#include "syntax/decision_table.hpp"

#include <algorithm>

namespace partialmodel::archface {
namespace {

model::PartialModel emptyModel(model::Sources sources) {
    return {.notation = model::Notation::Archface, .sources = std::move(sources), .network = {.canFinish = true}};
}

bool hasError(const model::Network& network) {
    return std::ranges::any_of(network.processes, [](const model::Process& process) {
        return std::ranges::count(process.transitions, model::errorState, &model::Transition::to) > 0;
    });
}

} // namespace

Lowering::Lowering(model::Sources sources, std::size_t fileCount, const LoadOptions& options, const Budget& budget)
    : model(emptyModel(std::move(sources))),
      tree(expandArrays(parse(model.sources, fileCount, model.diagnostics, budget), options, model, budget)),
      system(chooseSystem(tree, options.system, Reporter(model))),
      receivers(tree, system.parameters, architecture, Reporter(model)),
      rules(system, receivers, Reporter(model), budget) {
    const Name& name = system.lineage.back()->name;
    model.system = name.text;
    for (const Connector& connector : tree.connectors) {
        model.systems.push_back(connector.name.text);
    }
    if (rules.all().empty()) {
        Reporter(model).fail(name.span.begin, "the connector {} has no behaviour", name.text);
    }
    syntax::Evaluator evaluator(model, budget, options.constants);
    for (const ValueDefinition* value : system.values) {
        std::visit([&](const auto& definition) { evaluator.define(definition); }, *value);
    }
    evaluator.checkOverrides();
    evaluator.remember();
    declareDecisions(evaluator);
    build(evaluator, options);
}

void Lowering::declareDecisions(syntax::Evaluator& evaluator) {
    syntax::Conditions conditions(evaluator);
    syntax::DecisionTable declared(evaluator, conditions);
    for (const syntax::DecisionDefinition* decision : system.decisions) {
        declared.declare(*decision);
    }
    declared.checkNames();
    Decisions decisions(evaluator);
    for (const model::Decision& decision : model.decisions) {
        decisions.reserve(decision.name);
    }
    std::vector<std::pair<std::string, Architecture::Method*>> uncertain;
    for (std::size_t component = 0; component < architecture.components.size(); ++component) {
        std::vector<Architecture::Method>& methods = architecture.components[component].methods;
        for (std::size_t method = 0; method < methods.size(); ++method) {
            if (receivers.details(component).uncertain[method]) {
                uncertain.emplace_back(receivers.nameOf(component, method), &methods[method]);
                decisions.reserve(uncertain.back().first);
            }
        }
    }
    for (const Rule& rule : rules.all()) {
        for (const Definition* clause : rule.clauses) {
            forEachStep(clause->body, [&](const Step& step) {
                if (step.isBracket() && step.label) {
                    decisions.reserveForLabel(step.label->text);
                }
            });
        }
    }
    outlines = outlineBehaviours(rules, receivers, decisions, Reporter(model), evaluator.budget());
    for (auto& [name, method] : uncertain) {
        const logic::VariableId decision = model.addDecision({name, {}, method->overloads.front().where}, {0, 1});
        method->exists = model.network.formulas.equals(decision, 1);
    }
}

void Lowering::build(syntax::Evaluator& evaluator, const LoadOptions& options) {
    syntax::Conditions conditions(evaluator);
    GuardSpace space(model.network.formulas, evaluator.budget());
    space.asFirstRelease = options.asFirstRelease;
    Unfolder unfolder(rules, evaluator, conditions);
    Usage usage(rules, receivers, architecture, space, model);
    Assembler assembler(rules, receivers, space, model, architecture);

    const std::vector<Casting> castings = castBehaviours(outlines, rules, receivers, Reporter(model));
    for (const model::Role role : {model::Role::Thread, model::Role::Protocol}) {
        for (std::size_t at = 0; at < outlines.size(); ++at) {
            if (castings[at].role != role) {
                continue;
            }
            const Flow flow = unfolder.unfold(outlines[at]);
            usage.record(outlines[at], flow);
            if (role == model::Role::Thread) {
                assembler.addThread(outlines[at], flow);
            } else {
                assembler.addProtocol(outlines[at], flow, castings[at].instances);
            }
        }
    }
    if (architecture.threads.empty()) {
        Reporter(model).fail(outlines.front().where, "the connector {} has protocols, but no thread", model.system);
    }
    architecture.program = system.program;
    for (const Name& lock : system.locks) {
        assembler.addOwnedLocks(lock);
    }
    for (const Lock& lock : findLocks(architecture, receivers, Reporter(model))) {
        assembler.addLock(lock);
    }

    for (const Requirement* requirement : system.requirements) {
        syntax::Scope scope;
        evaluator.expand(requirement->ranges, scope,
                         [&](const std::string&) { conditions.require(requirement->condition, scope); });
    }
    for (const syntax::CostDefinition* cost : system.costs) {
        declareCost(*cost, conditions);
    }
    conditions.assume(options.assumptions);
    usage.constrainBrackets(std::vector(model.constraints));
    usage.constrainMethods();

    addStandardProperties(usage.consistency());
    syntax::Assertions assertions(evaluator, conditions);
    for (const syntax::FluentDefinition* fluent : system.fluents) {
        assertions.define(*fluent);
    }
    for (const syntax::AssertDefinition* assertion : system.asserts) {
        assertions.define(*assertion);
    }
    for (const syntax::PossibleDefinition* possible : system.possibles) {
        assertions.define(*possible);
    }
    assertions.addProperties(options, [&](const std::string& label) { return assembler.actionsNamed(label); });
    conditions.rejectFaults();
}

void Lowering::addStandardProperties(model::Consistency consistency) {
    model::Progress progress{.isOptional = true};
    for (const Architecture::Thread& thread : architecture.threads) {
        model::Progress::Goal goal{.name = thread.name,
                                   .actions = model.network.processes[thread.process].alphabet,
                                   .unlessFinished = thread.process};
        std::erase_if(goal.actions, [&](model::ActionId action) { return !architecture.calls[action]; });
        progress.goals.push_back(std::move(goal));
    }
    const model::Location where = system.lineage.back()->name.span.begin;
    model.properties.push_back({"consistency", std::move(consistency), true, where});
    model.properties.push_back({"deadlock", model::DeadlockFreedom{}, true, where});
    model.properties.push_back({"safety", model::Safety{}, hasError(model.network), where});
    model.properties.push_back({"progress", std::move(progress), true, where});
}

model::PartialModel load(model::Sources sources, const LoadOptions& options, const Budget& budget) {
    const std::size_t fileCount = sources.size();
    return std::move(Lowering(std::move(sources), fileCount, options, budget).model);
}

Architecture architectureOf(const model::Sources& sources, std::size_t fileCount, const LoadOptions& options,
                            const Budget& budget) {
    return std::move(Lowering(sources, fileCount, options, budget).architecture);
}

} // namespace partialmodel::archface
