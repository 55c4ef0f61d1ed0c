#include "archface/system.hpp"

#include <utility>

namespace partialmodel::archface {
namespace {

const Name& nameOf(const auto& item) {
    return item.name;
}

const Name& nameOf(const ValueDefinition& value) {
    return std::visit([](const auto& definition) -> const Name& { return definition.name; }, value);
}

/// The lists of all the blocks as one. An item takes the place of one of its name in an earlier block.
template <class Owner, class Item, class AnyBlock>
std::vector<const Item*> inherit(const std::vector<const AnyBlock*>& blocks, std::vector<Item> Owner::*list) {
    std::vector<const Item*> result;
    std::unordered_map<std::string_view, std::size_t> earlier;
    for (const AnyBlock* block : blocks) {
        std::vector<std::size_t> places;
        for (const Item& item : block->*list) {
            const auto replaced = earlier.extract(nameOf(item).text);
            places.push_back(replaced ? replaced.mapped() : result.size());
            (replaced ? result[places.back()] : result.emplace_back()) = &item;
        }
        for (const std::size_t place : places) {
            earlier.emplace(nameOf(*result[place]).text, place);
        }
    }
    return result;
}

std::size_t chooseConnector(const Inheritance& connectors, const std::string& name, Reporter reporter) {
    if (connectors.names().empty()) {
        reporter.fail({0, 0}, "the model has no connector, and no behaviour outside one");
    }
    if (name.empty()) {
        std::size_t last = connectors.names().size() - 1;
        while (connectors.isExtended(last)) {
            --last;
        }
        return last;
    }
    if (const auto named = connectors.find(name)) {
        return *named;
    }
    throw InputError(fmt::format("there is no connector {}, only {}{}", name, listed(connectors.names()),
                                 didYouMean(name, connectors.names())));
}

} // namespace

System chooseSystem(const Tree& tree, const std::string& name, Reporter reporter) {
    const Inheritance connectors(tree.connectors, "connector", reporter.sources());
    System system;
    std::vector<const Block*> blocks{&tree};
    for (const std::size_t connector : connectors.lineage(chooseConnector(connectors, name, reporter))) {
        system.lineage.push_back(&tree.connectors[connector]);
        blocks.push_back(system.lineage.back());
    }
    system.parameters = inherit(system.lineage, &Connector::parameters);
    system.values = inherit(blocks, &Block::values);
    system.fluents = inherit(blocks, &Block::fluents);
    system.asserts = inherit(blocks, &Block::asserts);
    system.possibles = inherit(blocks, &Block::possibles);
    system.decisions = inherit(blocks, &Block::decisions);
    for (const Block* block : blocks) {
        system.locks.insert(system.locks.end(), block->locks.begin(), block->locks.end());
        system.program = block->programs.empty() ? system.program : block->programs.back().text;
        for (const syntax::CostDefinition& cost : block->costs) {
            system.costs.push_back(&cost);
        }
        for (const Requirement& requirement : block->requirements) {
            system.requirements.push_back(&requirement);
        }
    }
    std::unordered_map<std::string_view, const Parameter*> instances;
    for (const Parameter* parameter : system.parameters) {
        if (!instances.emplace(parameter->name.text, parameter).second) {
            reporter.fail(parameter->name.span.begin, "the connector has two parameters named {}",
                          parameter->name.text);
        }
    }
    return system;
}

Rules::Rules(const System& system, Receivers& receivers, Reporter reporter, const Budget& budget)
    : receivers_(receivers), reporter_(reporter) {

    for (const Connector* connector : system.lineage) {
        for (const Definition& definition : connector->definitions) {
            budget.tick(50);
            std::string name = nameOf(definition.path);
            const auto [entry, fresh] = ruleNamed_.try_emplace({name, definition.indices.parts.size()}, rules_.size());
            if (fresh) {
                rules_.push_back({receivers_.canonical(definition.path.head.text), std::move(name), connector, {}});
            }
            if (std::exchange(rules_[entry->second].definedIn, connector) != connector) {
                rules_[entry->second].clauses.clear();
            }
            rules_[entry->second].clauses.push_back(&definition);
        }
    }
    referredTo_.resize(rules_.size());
    for (const Rule& rule : rules_) {
        if (rule.path().member) {
            receivers_.use(rule.path());
        } else if (!receivers_.hasParameters() && receivers_.isComponent(rule.head)) {
            receivers_.use(rule.path().head);
        }
        for (const Definition* clause : rule.clauses) {
            forEachStep(clause->body, [&](const Step& step) {
                budget.tick(20);
                if (step.kind == Step::Kind::Named) {
                    resolve(step, rule);
                }
            });
        }
    }
}

std::string Rules::nameOf(const Path& path) const {
    const std::string& head = receivers_.canonical(path.head.text);
    return path.member ? head + '.' + path.member->text : head;
}

std::optional<std::size_t> Rules::find(const std::string& name, std::size_t arity) const {
    const auto found = ruleNamed_.find({name, arity});
    return found == ruleNamed_.end() ? std::nullopt : std::optional(found->second);
}

void Rules::resolve(const Step& named, const Rule& within) {
    const std::string name = nameOf(named.path);
    Meaning meaning{.rule = find(name, named.indices.size())};
    if (named.indices.empty() && named.path.member) {
        meaning.call = receivers_.use(named.path);
    } else if (named.indices.empty()) {
        meaning.restarts = !receivers_.hasParameters() && receivers_.isComponent(name);
    }
    // The thread's name starts it again, also where only its methods are defined: `P.copy = (... -> P)`.
    const bool namesThread = named.indices.empty() && within.path().member && name == within.head;
    if (!meaning.call && !meaning.rule && !meaning.restarts && !namesThread) {
        failOnName(named);
    }
    meaning.restarts = meaning.restarts || (namesThread && !meaning.rule);
    if (!named.value.empty() && !meaning.call) {
        reporter_.fail(named.span.begin, "only a call can have a value, and {} is none", name);
    }
    if (meaning.rule && name != within.name) {
        referredTo_[*meaning.rule] = true;
    }
    meanings_.emplace(&named, meaning);
}

void Rules::failOnName(const Step& named) const {
    const std::string name = nameOf(named.path);
    const model::Location where = named.path.span.begin;
    if (const auto other = ruleNamed_.lower_bound({name, 0}); other != ruleNamed_.end() && other->first.first == name) {
        reporter_.fail(where, "{} is defined with {} {}, but has {} here", name, other->first.second,
                       other->first.second == 1 ? "index" : "indices", named.indices.size());
    }
    if (receivers_.isComponent(name) || receivers_.isParameter(name)) {
        reporter_.fail(where, "nothing is defined as {0}; a call is written {0}.method", name);
    }
    std::vector<std::string> known{"null"};
    for (const Rule& rule : rules_) {
        known.push_back(rule.name);
    }
    reporter_.fail(where, "nothing is defined as {}{}", name,
                   name == "STOP" || name == "END" ? "; a thread finishes when it runs out of steps, as after 'null'"
                                                   : didYouMean(name, known));
}

} // namespace partialmodel::archface
