#include "api/model_data.hpp"
#include "support/suggest.hpp"
#include "syntax/assertions.hpp"
#include "syntax/parse.hpp"

#include <partialmodel/builder.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel {
namespace {

using model::ActionId;
using model::StateId;

/// Whether a formula could name it: words and numbers joined by dots, which start with a small letter.
bool isAction(const std::string& name) {
    const auto small = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto allowed = [&](char c) {
        return small(c) || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
    };
    return small(name[0]) && std::ranges::all_of(name, allowed) && (name + '.').find("..") == std::string::npos &&
           name != "tau";
}

bool isReserved(const std::string& state) {
    return state == "STOP" || state == "END" || state == "ERROR";
}

template <class Item>
void requireDistinctNames(const std::vector<Item>& items, const char* kind) {
    std::set<std::string_view> names;
    for (const Item& item : items) {
        if (item.name.empty() || !names.insert(item.name).second) {
            throw InputError(item.name.empty() ? fmt::format("a {} needs a name", kind)
                                               : fmt::format("the {} {} is defined twice", kind, item.name));
        }
    }
}

/// FSP's rule: some processes have an END, and the others have no action of their own.
bool canFinish(const model::Network& network) {
    const auto ends = [&](model::ProcessId id) { return network.processes[id].mustFinish; };
    const auto participants = network.participants();
    for (ActionId action = 0; action < participants.size(); ++action) {
        if (network.actions[action].visibility != model::Visibility::Internal &&
            std::ranges::none_of(participants[action], ends)) {
            return false;
        }
    }
    return std::ranges::any_of(network.processes, &model::Process::mustFinish);
}

} // namespace

class ModelBuilder::Lowering {
public:
    Lowering(const ModelBuilder& builder, const LoadOptions& options, const Control& control)
        : builder_(builder), options_(options), budget_(control),
          model_{.system = builder.system_, .systems = {builder.system_}},
          evaluator_(model_, budget_, options.constants), conditions_(evaluator_) {}

    model::PartialModel run() {
        if (!options_.system.empty() && options_.system != model_.system) {
            throw InputError(fmt::format("there is no system '{}', only {}", options_.system, model_.system));
        }
        if (builder_.processes_.empty()) {
            throw InputError("a model needs at least one process");
        }
        evaluator_.checkOverrides();
        for (const Range& decision : builder_.decisions_) {
            addDecision(decision);
        }
        requireDistinctNames(model_.decisions, "decision");
        for (const std::string& constraint : builder_.constraints_) {
            conditions_.require(syntax::readExpression(input("require", constraint)), {});
        }
        conditions_.assume(options_.assumptions);
        for (const Process& process : builder_.processes_) {
            model_.network.processes.push_back(lower(process));
        }
        requireDistinctNames(model_.network.processes, "process");
        model_.network.canFinish = canFinish(model_.network);
        addProperties();
        requireDistinctNames(model_.properties, "property");
        conditions_.rejectFaults();
        return std::move(model_);
    }

private:
    /// Each text is a source of its own, whose name says where it was given.
    syntax::Input input(std::string name, const std::string& text) {
        return {model_.sources, model_.sources.add(std::move(name), text), model_.diagnostics, budget_};
    }

    void addDecision(const Range& decision) {
        const syntax::Expression name = syntax::readExpression(input("decision", decision.name));
        if (name.kind != syntax::Expression::Kind::Name || evaluator_.spell(name, {}) != decision.name) {
            evaluator_.fail(name.span, "a decision needs a name such as CACHE or LEFT_FIRST[2]");
        }
        const logic::Interval values{decision.lowest, decision.highest};
        if (values.size() < 1 || values.size() > model::maxDecisionValues) {
            evaluator_.fail(name.span, fmt::format("a decision has from 1 value to the limit of {}, and not {}..{}",
                                                   model::maxDecisionValues, values.low, values.high));
        }
        model_.addDecision({.name = decision.name}, values);
    }

    /// Each process has a `tau` of its own.
    ActionId action(const Process& process, const std::string& name) {
        if (name != "tau") {
            return action(name);
        }
        const auto [found, isNew] = taus_.try_emplace(&process, static_cast<ActionId>(model_.network.actions.size()));
        if (isNew) {
            model_.network.actions.push_back({name, model::Visibility::Internal});
        }
        return found->second;
    }

    ActionId action(const std::string& name) {
        const auto [found, isNew] = actions_.try_emplace(name, static_cast<ActionId>(model_.network.actions.size()));
        if (isNew) {
            if (!isAction(name)) {
                throw InputError(fmt::format("'{}' cannot be an action, which is a label such as fork.2.get", name));
            }
            model_.network.actions.push_back({name});
        }
        return found->second;
    }

    logic::Formula guard(const Process& process, const Process::Transition& transition) {
        if (transition.guard.empty()) {
            return logic::always;
        }
        const auto [found, isNew] = guards_.try_emplace(transition.guard);
        if (isNew) {
            const std::string name =
                fmt::format("guard of {} in {} at {}", transition.action, process.name_, transition.from);
            found->second = conditions_.truth(syntax::readExpression(input(name, transition.guard)), {});
        }
        return found->second;
    }

    model::Process lower(const Process& given) {
        model::Process process{.name = given.name_};
        std::unordered_map<std::string_view, StateId> states{{"ERROR", model::errorState}};
        const auto declare = [&](const std::string& name) {
            if (states.try_emplace(name, static_cast<StateId>(process.states.size())).second) {
                process.states.push_back({name, logic::Formula::constant(name == "END")});
                process.mustFinish = process.mustFinish || name == "END";
            }
        };
        const auto find = [&](const std::string& name) {
            if (isReserved(name)) {
                declare(name);
            } else if (!states.contains(name)) {
                std::vector<std::string> known(process.states.size());
                std::ranges::transform(process.states, known.begin(), &model::LocalState::name);
                throw InputError(fmt::format("the state '{}' of {} has no transition, and is not STOP, END or ERROR{}",
                                             name, process.name, didYouMean(name, known)));
            }
            return states.at(name);
        };
        for (const Process::Transition& transition : given.transitions_) {
            if (isReserved(transition.from)) {
                throw InputError(fmt::format("no transition of {} can leave {}", process.name, transition.from));
            }
            declare(transition.from);
        }
        if (given.start_ == "ERROR") {
            throw InputError(fmt::format("{} cannot start in ERROR", process.name));
        }
        process.starts = {{find(given.start_)}};
        for (const Process::Transition& transition : given.transitions_) {
            budget_.tick(20);
            process.transitions.push_back({find(transition.from), action(given, transition.action), find(transition.to),
                                           guard(given, transition)});
        }
        for (const std::string& name : given.alphabet_) {
            process.alphabet.push_back(action(name));
        }
        normalise(process, model_.network.formulas);
        return process;
    }

    void addProperties() {
        const syntax::ActionLookup lookup = [&](const std::string& name) {
            const auto found = actions_.find(name);
            return found == actions_.end() ? std::vector<ActionId>() : std::vector{found->second};
        };
        model_.properties = {{"deadlock", model::DeadlockFreedom()},
                             {"safety", model::Safety()},
                             {"progress", model::defaultProgress(model_.network), false}};
        for (const auto& [name, actions] : builder_.progress_) {
            std::set<ActionId> goal;
            for (const std::string& action : actions) {
                if (!actions_.contains(action)) {
                    throw InputError(fmt::format("the property {} names '{}', which no process has", name, action));
                }
                goal.insert(actions_.at(action));
            }
            model_.properties.push_back({name, model::Progress{{{name, {goal.begin(), goal.end()}}}}});
        }
        syntax::Assertions assertions(evaluator_, conditions_);
        std::deque<syntax::FluentDefinition> fluents;
        for (const std::string& text : builder_.fluents_) {
            syntax::Input source = input("fluent", text);
            syntax::Iterator at = source.begin();
            if (!parseFluent(source, at, fluents.emplace_back()) || source.peek(at).kind != syntax::Token::Kind::End) {
                source.failOnMissed();
            }
            assertions.define(fluents.back());
        }
        for (const auto& [name, text] : builder_.formulas_) {
            const syntax::Ltl formula = syntax::readLtl(input("formula " + name, text));
            model_.properties.push_back({name, assertions.lower(formula, {}, lookup), true, formula.span.begin});
        }
        for (const auto& [name, text] : builder_.possibilities_) {
            const syntax::Ltl goal = syntax::readLtl(input("possible " + name, text));
            model_.properties.push_back(assertions.possibility({name, goal.span}, goal, {}, lookup));
        }
        assertions.addProperties(options_, lookup);
    }

    const ModelBuilder& builder_;
    const LoadOptions& options_;
    Budget budget_;
    model::PartialModel model_;
    syntax::Evaluator evaluator_;
    syntax::Conditions conditions_;
    std::unordered_map<std::string, ActionId> actions_;
    std::unordered_map<const Process*, ActionId> taus_;
    std::unordered_map<std::string, logic::Formula> guards_;
};

Model ModelBuilder::build(const LoadOptions& options, const Control& control) const {
    auto data = std::make_shared<Model::Data>(Model::Data{Lowering(*this, options, control).run(), 0, options});
    validate(data->model.network);
    if (options.strict) {
        refuseWarnings(data->model.diagnostics);
    }
    return Model(std::move(data));
}

} // namespace partialmodel
