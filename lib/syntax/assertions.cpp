#include "syntax/assertions.hpp"

#include "support/suggest.hpp"
#include "syntax/parse.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::syntax {

using model::ActionId;
using model::Temporal;
using Op = Temporal::Op;

namespace {

/// The designs in which a goal is true before any action. Throws if it has a temporal operator.
logic::Formula truthAtStart(const Temporal& goal, model::PartialModel& model) {
    logic::Formulas& formulas = model.network.formulas;
    std::vector<logic::Formula> truth;
    for (const Temporal::Node& node : goal.nodes) {
        std::vector<logic::Formula> parts;
        std::ranges::transform(node.operands, std::back_inserter(parts), [&](std::uint32_t at) { return truth[at]; });
        switch (node.op) {
        case Op::Rigid:
            truth.push_back(node.condition);
            break;
        case Op::Fluent:
            truth.push_back(goal.fluents[node.fluent].initially);
            break;
        case Op::Actions:
        case Op::Or:
            truth.push_back(formulas.any(parts));
            break;
        case Op::Not:
            truth.push_back(!parts[0]);
            break;
        case Op::And:
            truth.push_back(formulas.all(parts));
            break;
        case Op::Implies:
            truth.push_back(formulas.implies(parts[0], parts[1]));
            break;
        case Op::Iff:
            truth.push_back(formulas.same(parts[0], parts[1]));
            break;
        default:
            model.sources.fail(
                node.where,
                "'possible' asks about one step or state, so it takes no temporal operator; write an assert");
        }
    }
    return truth.back();
}

} // namespace

std::vector<ActionId> actionsOf(const Label& label, const Scope& scope, const ActionLookup& lookup,
                                Evaluator& evaluator) {
    std::vector<ActionId> actions;
    for (const std::string& member : evaluator.labels(label, scope)) {
        const std::vector<ActionId> found = lookup(member);
        if (found.empty()) {
            evaluator.warn(label.span, fmt::format("the system {} has no action '{}', so it never happens",
                                                   evaluator.model().system, member));
        }
        actions.insert(actions.end(), found.begin(), found.end());
    }
    std::ranges::sort(actions);
    actions.erase(std::unique(actions.begin(), actions.end()), actions.end());
    return actions;
}

/// Builds one formula. A fluent or an assert that it mentions again is the same node.
class Assertions::Lowering {
public:
    Lowering(const Assertions& owner, const ActionLookup& lookup)
        : owner_(owner), evaluator_(owner.evaluator_), lookup_(lookup) {}

    Temporal run(const Ltl& formula, Scope& scope) {
        // The whole may be a part that was met before, and it has to come last.
        if (const std::uint32_t whole = lower(formula, scope); whole + 1 != result_.nodes.size()) {
            add({.op = Op::And, .operands = {whole}}, formula.span);
        }
        return std::move(result_);
    }

private:
    static constexpr std::uint32_t underWay = ~std::uint32_t{0};

    std::uint32_t add(Temporal::Node node, Span where) {
        if (result_.nodes.size() >= maxFormulaSize) {
            evaluator_.fail(where, fmt::format("the formula is larger than the limit of {} parts", maxFormulaSize));
        }
        node.where = where.begin;
        result_.nodes.push_back(std::move(node));
        return static_cast<std::uint32_t>(result_.nodes.size() - 1);
    }

    std::uint32_t lower(const Ltl& formula, Scope& scope) {
        evaluator_.budget().tick(20);
        // Each level of brackets can hold three binary operators.
        if (++depth_ > 4 * maxNesting) {
            evaluator_.fail(formula.span,
                            fmt::format("asserts nest here deeper than the limit of {} operators", 4 * maxNesting));
        }
        Temporal::Node node{.op = formula.op};
        if (formula.op == Op::Rigid) {
            node.condition = owner_.conditions_.positive(formula.arguments.front(), scope);
        } else if (formula.op == Op::Fluent) {
            node = {.op = Op::Or, .operands = placesOf(formula, scope)};
        } else if (formula.op != Op::Actions) {
            evaluator_.expand(formula.label, scope, [&](const std::string&) {
                for (const Ltl& operand : formula.operands) {
                    node.operands.push_back(lower(operand, scope));
                }
            });
        } else if (namesDefinition(formula)) {
            node.op = Op::Or;
            Label indices{{formula.label.parts.begin() + 1, formula.label.parts.end()}, formula.label.span};
            for (const std::string& index : evaluator_.labels(indices, scope)) {
                const std::string name = dotted(formula.label.parts.front().name, index);
                node.operands.push_back(reference({name, formula.span}, formula.arguments, scope));
            }
        } else {
            node.actions = actionsOf(formula.label, scope, lookup_, evaluator_);
        }
        --depth_;
        const bool lone = (node.op == Op::And || node.op == Op::Or) && node.operands.size() == 1;
        return lone ? node.operands.front() : add(std::move(node), formula.span);
    }

    std::vector<std::uint32_t> placesOf(const Ltl& formula, const Scope& scope) {
        if (!owner_.states_) {
            evaluator_.fail(formula.span,
                            "only an assert or a 'possible' of an FSP file can speak of a process's state");
        }
        std::vector<std::uint32_t> places;
        for (model::Fluent& fluent : owner_.states_(formula.states.front(), scope)) {
            const auto [known, fresh] = nodes_.emplace(fluent.name, underWay);
            if (fresh) {
                result_.fluents.push_back(std::move(fluent));
                known->second = add(
                    {.op = Op::Fluent, .fluent = static_cast<std::uint32_t>(result_.fluents.size() - 1)}, formula.span);
            }
            places.push_back(known->second);
        }
        return places;
    }

    /// Whether a proposition is a fluent or an assert, and not an action.
    bool namesDefinition(const Ltl& proposition) const {
        const std::vector<LabelPart>& parts = proposition.label.parts;
        const auto isWord = [](const LabelPart& part) { return part.kind == LabelPart::Kind::Word; };
        const bool shaped = isWord(parts.front()) && startsWithCapital(parts.front().name) &&
                            std::none_of(parts.begin() + 1, parts.end(), isWord);
        if (!shaped && !proposition.arguments.empty()) {
            evaluator_.fail(proposition.span, "only an assert takes arguments");
        }
        return shaped;
    }

    std::uint32_t reference(const Name& name, const std::vector<Expression>& arguments, const Scope& scope) {
        const auto found = owner_.instances_.find(name.text);
        if (found == owner_.instances_.end()) {
            const std::string stem = name.text.substr(0, name.text.find('.'));
            evaluator_.fail(name.span,
                            owner_.names_.contains(stem)
                                ? fmt::format("{} does not fit the indices of {}", name.text, stem)
                                : fmt::format("unknown fluent or assert '{}'{}", stem,
                                              didYouMean(stem, {owner_.names_.begin(), owner_.names_.end()})));
        }
        const Instance& instance = found->second;
        const std::vector<Constant> none;
        Scope inner =
            evaluator_.bind(instance.fluent != nullptr ? none : instance.assertion->parameters, arguments, scope, name);
        std::string key = name.text;
        for (const Binding& parameter : inner) {
            key += ',' + toString(parameter.value);
        }
        const auto [known, fresh] = nodes_.emplace(key, underWay);
        if (fresh) {
            inner.insert(inner.end(), instance.scope.begin(), instance.scope.end());
            known->second = instance.fluent != nullptr ? fluent(name, *instance.fluent, inner)
                                                       : lower(instance.assertion->formula, inner);
        } else if (known->second == underWay) {
            evaluator_.fail(name.span, fmt::format("the assert {} refers to itself", name.text));
        }
        return known->second;
    }

    std::uint32_t fluent(const Name& name, const FluentDefinition& definition, const Scope& scope) {
        model::Fluent fluent{name.text, actionsOf(definition.initiating, scope, lookup_, evaluator_),
                             actionsOf(definition.terminating, scope, lookup_, evaluator_)};
        if (std::ranges::any_of(fluent.initiating, [&](ActionId action) {
                return std::ranges::binary_search(fluent.terminating, action);
            })) {
            evaluator_.fail(definition.name.span,
                            fmt::format("an action both starts and ends the fluent {}", name.text));
        }
        if (definition.initially) {
            fluent.initially = owner_.conditions_.positive(*definition.initially, scope);
        }
        result_.fluents.push_back(std::move(fluent));
        return add({.op = Op::Fluent, .fluent = static_cast<std::uint32_t>(result_.fluents.size() - 1)}, name.span);
    }

    const Assertions& owner_;
    Evaluator& evaluator_;
    const ActionLookup& lookup_;
    Temporal result_;
    std::map<std::string, std::uint32_t> nodes_;
    int depth_ = 0;
};

void Assertions::define(const FluentDefinition& fluent) {
    add(fluent.name, fluent.indices, {.fluent = &fluent});
}

void Assertions::define(const AssertDefinition& assertion) {
    add(assertion.name, assertion.indices, {.assertion = &assertion});
}

void Assertions::add(const Name& name, const Label& indices, Instance instance) {
    // As in LTSA, an assert may share its name with a fluent, which is then what the name means in a formula.
    names_.insert(name.text);
    evaluator_.expand(indices, instance.scope, [&](const std::string& index) {
        const std::string full = dotted(name.text, index);
        Instance& known = instances_[full];
        if (instance.fluent != nullptr ? known.fluent != nullptr : known.assertion != nullptr) {
            evaluator_.fail(name.span, fmt::format("{} is defined twice", name.text));
        }
        if (instance.fluent != nullptr) {
            known = {instance.fluent, known.assertion, instance.scope};
        } else {
            known.assertion = instance.assertion;
            asserts_.emplace_back(full, instance);
        }
        if (known.fluent == nullptr) {
            known.scope = instance.scope;
        }
    });
}

void Assertions::addProperties(const LoadOptions& options, const ActionLookup& lookup) {
    const std::vector<std::string>& formulas = options.formulas;
    model::PartialModel& model = evaluator_.model();
    for (const auto& [name, instance] : asserts_) {
        const AssertDefinition& assertion = *instance.assertion;
        try {
            Scope scope = evaluator_.bind(assertion.parameters, {}, {}, assertion.name);
            scope.insert(scope.end(), instance.scope.begin(), instance.scope.end());
            model.properties.push_back(
                {name, lower(assertion.formula, std::move(scope), lookup), true, assertion.name.span.begin});
        } catch (const InputError& error) {
            const Diagnostic& fault = error.diagnostics().front();
            model.brokenProperties.push_back({name, fault, formulas.empty() && options.possibilities.empty()});
            evaluator_.warn(assertion.name.span,
                            fmt::format("the assert {} cannot be checked: {}", name, fault.message));
        }
    }
    std::set<std::string> taken;
    for (const model::Property& property : model.properties) {
        taken.insert(property.name);
    }
    for (const PossibleDefinition* possible : possibles_) {
        for (auto& [index, scope] : evaluator_.instances(possible->indices, {})) {
            const Name name{dotted(possible->name.text, index), possible->name.span};
            if (!taken.insert(name.text).second) {
                evaluator_.fail(name.span, fmt::format("the property {} is defined twice", name.text));
            }
            model.properties.push_back(possibility(name, possible->goal, std::move(scope), lookup));
        }
    }
    for (model::Property& property : model.properties) {
        property.byDefault = property.byDefault && formulas.empty() && options.possibilities.empty();
    }
    for (std::size_t at = 0; at < formulas.size(); ++at) {
        const model::FileId file = model.sources.add("--ltl", formulas[at]);
        const Ltl formula = readLtl({model.sources, file, model.diagnostics, evaluator_.budget()});
        model.properties.push_back(
            {fmt::format("ltl{}", at + 1), lower(formula, {}, lookup), true, formula.span.begin});
    }
    for (std::size_t at = 0; at < options.possibilities.size(); ++at) {
        const model::FileId file = model.sources.add("--possible", options.possibilities[at]);
        const Ltl goal = readLtl({model.sources, file, model.diagnostics, evaluator_.budget()});
        model.properties.push_back(possibility({fmt::format("possible{}", at + 1), goal.span}, goal, {}, lookup));
    }
}

model::Property Assertions::possibility(const Name& name, const Ltl& goal, Scope scope, const ActionLookup& lookup) {
    Temporal never = lower(goal, std::move(scope), lookup);
    const auto add = [&](Temporal::Node node) {
        node.where = goal.span.begin;
        never.nodes.push_back(std::move(node));
        return static_cast<std::uint32_t>(never.nodes.size() - 1);
    };
    // A formula's first position is after the first action, but the start is a state that is reached too.
    const logic::Formula atStart = truthAtStart(never, evaluator_.model());
    const auto whole = static_cast<std::uint32_t>(never.nodes.size() - 1);
    const std::uint32_t later = add({Op::Always, {add({Op::Not, {whole}})}});
    if (atStart != logic::never) {
        add({Op::And, {later, add({.condition = !atStart})}});
    }
    return {.name = name.text, .claim = std::move(never), .where = name.span.begin, .isPossibility = true};
}

Temporal Assertions::lower(const Ltl& formula, Scope scope, const ActionLookup& lookup) {
    return Lowering(*this, lookup).run(formula, scope);
}

} // namespace partialmodel::syntax
