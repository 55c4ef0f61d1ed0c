#include "archface/arrays.hpp"

#include "archface/system.hpp"
#include "syntax/evaluator.hpp"

#include <algorithm>
#include <deque>
#include <sstream>
#include <utility>

namespace partialmodel::archface {
namespace {

using syntax::Expression;
using syntax::Scope;

std::string subscripts(const std::string& dottedIndices) {
    return withBrackets('_' + (dottedIndices.empty() ? "" : '.' + dottedIndices)).substr(1);
}

class ArrayExpander {
public:
    ArrayExpander(Tree& tree, const System& system, syntax::Evaluator& evaluator)
        : evaluator_(evaluator), reporter_(evaluator.model()) {
        for (const Connector* connector : system.lineage) {
            lineage_.push_back(&tree.connectors[connector - tree.connectors.data()]);
        }
    }

    void run() {
        for (Connector* connector : lineage_) {
            expandParameters(connector->parameters);
        }
        std::vector<std::vector<Definition>> written;
        written.reserve(lineage_.size());
        for (Connector* connector : lineage_) {
            noteIndexed(written.emplace_back(std::exchange(connector->definitions, {})));
        }
        keepTemplates();
        for (std::size_t at = 0; at < written.size(); ++at) {
            for (const Definition& definition : written[at]) {
                expand(definition, lineage_[at]->definitions);
            }
        }
        for (; !pending_.empty(); pending_.pop_front()) {
            const auto& [clause, name, scope] = pending_.front();
            Definition copy{
                .path = {{name, clause->path.span}, {}, clause->path.span}, .body = clause->body, .span = clause->span};
            specialise(copy.body, scope, {});
            lineage_.back()->definitions.push_back(std::move(copy));
        }
    }

private:
    using Key = std::pair<std::string, std::size_t>;
    struct Pending {
        const Definition* clause;
        std::string name;
        Scope scope;
    };

    void expandParameters(std::vector<Parameter>& parameters) {
        for (Parameter& parameter : std::exchange(parameters, {})) {
            if (parameter.indices.parts.empty()) {
                parameters.push_back(std::move(parameter));
                continue;
            }
            arrays_.insert(parameter.name.text);
            for (syntax::LabelPart& part : parameter.indices.parts) {
                sizeToRange(part);
            }
            Scope scope;
            evaluator_.expand(parameter.indices, scope, [&](const std::string& indices) {
                const std::string name = parameter.name.text + subscripts(indices);
                parameters.push_back({parameter.component, {name, parameter.name.span}, {}, parameter.span});
                elements_.insert(name);
                if (elements_.size() > maxArrayInstances) {
                    reporter_.fail(parameter.span.begin, "the arrays have more than the limit of {} instances",
                                   maxArrayInstances);
                }
            });
        }
    }

    /// As in Java, `[N]` has the indices 0 to N - 1.
    void sizeToRange(syntax::LabelPart& part) const {
        const bool isSize = part.bounds.size() == 1 && (part.bounds[0].kind != Expression::Kind::Name ||
                                                        evaluator_.find(part.bounds[0].name, {}) != nullptr);
        if (isSize) {
            const int size = evaluator_.integer(part.bounds[0], {});
            if (size < 1) {
                reporter_.fail(part.span.begin, "an array has at least one instance, and not {}", size);
            }
            part.bounds = {{.number = 0, .span = part.span}, {.number = size - 1, .span = part.span}};
        } else if (!std::holds_alternative<logic::Interval>(evaluator_.domain(part, {}))) {
            reporter_.fail(part.span.begin, "an array's indices are numbers, as in [N] or [1..N]");
        }
    }

    bool isArray(const Path& path) const { return arrays_.contains(path.head.text); }

    void noteIndexed(const std::vector<Definition>& definitions) {
        std::set<Key> replaced;
        for (const Definition& definition : definitions) {
            if (!definition.indices.parts.empty() && !isArray(definition.path)) {
                const Key key{definition.path.text(), definition.indices.parts.size()};
                if (replaced.insert(key).second) {
                    templates_[key].clear();
                }
                templates_[key].push_back(&definition);
            }
        }
    }

    /// Of the indexed definitions, keeps those that pick an element, or lead to one that does.
    void keepTemplates() {
        std::map<Key, std::vector<Key>> users;
        std::vector<Key> picking;
        for (const auto& entry : templates_) {
            for (const Definition* clause : entry.second) {
                forEachStep(clause->body, [&](const Step& step) {
                    if (step.kind == Step::Kind::Named && isArray(step.path)) {
                        picking.push_back(entry.first);
                    } else if (step.kind == Step::Kind::Named) {
                        users[{step.path.text(), step.indices.size()}].push_back(entry.first);
                    }
                });
            }
        }
        std::set<Key> kept;
        while (!picking.empty()) {
            const Key key = std::move(picking.back());
            picking.pop_back();
            if (kept.insert(key).second) {
                picking.insert(picking.end(), users[key].begin(), users[key].end());
            }
        }
        std::erase_if(templates_, [&](const auto& entry) { return !kept.contains(entry.first); });
    }

    void expand(const Definition& definition, std::vector<Definition>& result) {
        const Path& path = definition.path;
        if (isArray(path)) {
            const syntax::Label& instances = path.member ? definition.instances : definition.indices;
            for (const auto& [indices, scope] : evaluator_.instances(instances, {})) {
                Definition& copy =
                    result.emplace_back(Definition{.path = path, .body = definition.body, .span = definition.span});
                copy.path.head.text = element(path, subscripts(indices));
                specialise(copy.body, scope, {});
            }
        } else if (!definition.instances.parts.empty()) {
            failOnScalar(path);
        } else if (!templates_.contains({path.text(), definition.indices.parts.size()})) {
            specialise(result.emplace_back(definition).body, {}, definition.indices);
        }
    }

    [[noreturn]] void failOnScalar(const Path& path) const {
        reporter_.fail(path.span.begin,
                       "{0} is no array; declare one among the connector's parameters, as in (cThing {0}[N])",
                       path.head.text);
    }

    std::string element(const Path& path, const std::string& indices) const {
        if (indices.empty()) {
            reporter_.fail(path.span.begin, "{0} is an array; name an element, as in {0}[i]", path.head.text);
        }
        if (!elements_.contains(path.head.text + indices)) {
            reporter_.fail(path.span.begin, "the array {0} has no element {0}{1}", path.head.text, indices);
        }
        return path.head.text + indices;
    }

    std::string subscriptsOf(const std::vector<Expression>& indices, const Scope& scope) const {
        std::string text;
        for (const Expression& index : indices) {
            text += fmt::format("[{}]", evaluator_.integer(index, scope));
        }
        return text;
    }

    /// `open` has the variables that get their values only when the behaviour is unfolded.
    void specialise(Step& step, const Scope& scope, const syntax::Label& open) {
        evaluator_.budget().tick(50);
        if (++steps_ > maxArraySteps) {
            reporter_.fail(step.span.begin,
                           "with a copy for each element, the behaviours have more than the limit of {} steps",
                           maxArraySteps);
        }
        for (std::vector<Expression>* list : {&step.guard, &step.indices}) {
            std::ranges::for_each(*list, [&](Expression& expression) { substitute(expression, scope); });
        }
        if (step.kind == Step::Kind::Named) {
            resolve(step, scope);
        } else if (!step.guard.empty() && isClosed(step.guard[0], open) && evaluator_.integer(step.guard[0], {}) == 0) {
            // Its steps may name an element that does not exist.
            step.parts = {{.span = step.span}};
        }
        for (Step& part : step.parts) {
            specialise(part, scope, open);
        }
    }

    void resolve(Step& step, const Scope& scope) {
        if (isArray(step.path)) {
            step.path.head.text = element(
                step.path, subscriptsOf(std::exchange(step.path.member ? step.instance : step.indices, {}), scope));
        } else if (!step.instance.empty()) {
            failOnScalar(step.path);
        } else if (const auto found = templates_.find({step.path.text(), step.indices.size()});
                   found != templates_.end()) {
            const std::string indices = subscriptsOf(std::exchange(step.indices, {}), scope);
            const std::string name = found->first.first + indices;
            if (requested_.insert(name).second) {
                request(found->second, name, indices, step);
            }
            step.path = {{name, step.path.span}, {}, step.path.span};
        }
    }

    void request(const std::vector<const Definition*>& clauses, const std::string& name, const std::string& indices,
                 const Step& use) {
        const std::size_t before = pending_.size();
        for (const Definition* clause : clauses) {
            const auto [entry, fresh] = scopes_.try_emplace(clause);
            if (fresh) {
                for (auto& [values, scope] : evaluator_.instances(clause->indices, {})) {
                    entry->second.try_emplace(subscripts(values), std::move(scope));
                }
            }
            if (const auto found = entry->second.find(indices); found != entry->second.end()) {
                pending_.push_back({clause, name, found->second});
            }
        }
        if (pending_.size() == before) {
            reporter_.fail(
                use.span.begin,
                "{} is out of range; it picks an element of an array, so a 'when' on the indices has to rule this out",
                name);
        }
    }

    void substitute(Expression& expression, const Scope& scope) const {
        if (expression.kind == Expression::Kind::Name &&
            std::ranges::count(scope, expression.name, &syntax::Binding::name) > 0) {
            expression = {.joinedBy = expression.joinedBy,
                          .number = evaluator_.integer(expression, scope),
                          .span = expression.span};
        }
        Scope inner = scope;
        for (syntax::LabelPart& part : expression.label.parts) {
            std::ranges::for_each(part.bounds, [&](Expression& bound) { substitute(bound, inner); });
            std::erase_if(inner, [&](const syntax::Binding& binding) { return binding.name == part.variable(); });
        }
        std::ranges::for_each(expression.operands, [&](Expression& operand) { substitute(operand, inner); });
    }

    bool isClosed(const Expression& expression, const syntax::Label& open) const {
        if (expression.kind == Expression::Kind::Name) {
            return evaluator_.find(expression.name, {}) != nullptr &&
                   std::ranges::count(open.parts, expression.name, &syntax::LabelPart::name) == 0;
        }
        return expression.label.parts.empty() &&
               std::ranges::all_of(expression.operands, [&](const Expression& part) { return isClosed(part, open); });
    }

    syntax::Evaluator& evaluator_;
    Reporter reporter_;
    std::vector<Connector*> lineage_;
    std::set<std::string> arrays_;
    std::set<std::string> elements_;
    /// The clauses of the definitions that are written out for each value, by name and number of indices.
    std::map<Key, std::vector<const Definition*>> templates_;
    std::map<const Definition*, std::map<std::string, Scope>> scopes_;
    std::set<std::string> requested_;
    std::deque<Pending> pending_;
    std::size_t steps_ = 0;
};

bool mentionsArrays(const Connector* connector) {
    bool found =
        std::ranges::any_of(connector->parameters, [](const Parameter& each) { return !each.indices.parts.empty(); });
    for (const Definition& definition : connector->definitions) {
        found = found || !definition.instances.parts.empty();
        forEachStep(definition.body, [&](const Step& step) { found = found || !step.instance.empty(); });
    }
    return found;
}

} // namespace

Tree expandArrays(Tree tree, const LoadOptions& options, model::PartialModel& model, const Budget& budget) {
    const System system = chooseSystem(tree, options.system, Reporter(model));
    if (std::ranges::any_of(system.lineage, mentionsArrays)) {
        syntax::Evaluator evaluator(model, budget, options.constants);
        for (const ValueDefinition* value : system.values) {
            std::visit([&](const auto& definition) { evaluator.define(definition); }, *value);
        }
        ArrayExpander(tree, system, evaluator).run();
    }
    return tree;
}

std::string asLabel(std::string name) {
    std::erase(name, ']');
    std::ranges::replace(name, '[', '.');
    return name;
}

std::string withBrackets(const std::string& label) {
    std::string name;
    std::istringstream parts(label);
    for (std::string part; std::getline(parts, part, '.');) {
        const bool isIndex = std::holds_alternative<int>(syntax::valueOfLabel(part));
        name += isIndex ? '[' + part + ']' : name.empty() ? part : '.' + part;
    }
    return name;
}

} // namespace partialmodel::archface
