#include "export/promela_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::exporting::promela {

using ltl::NodeId;
using ltl::Op;

Monitor::Monitor(const ltl::Violation& violation, std::vector<Variable> states, Conditions& conditions,
                 Declarations& declarations)
    : violation_(violation), truth_(violation.nodes.size()), marks_(violation.sees.size()) {
    std::vector<bool> canBeOwed(truth_.size());
    canBeOwed[violation.root] = true;
    for (NodeId id = 0; id < truth_.size(); ++id) {
        addTruth(id, states, conditions, declarations);
        for (const Way& way : ways(id)) {
            if (way.next) {
                canBeOwed[*way.next] = true;
            }
        }
    }
    for (NodeId id = 0; id < truth_.size(); ++id) {
        needed_.push_back(declarations.add('m', "needed", canBeOwed[id] || truth_[id].empty() ? 1 : 0));
        owed_.push_back(declarations.add('m', "owed", canBeOwed[id] ? 1 : 0));
        if (canBeOwed[id]) {
            evaluation_.insert(evaluation_.end(), {needed_[id].becomes(owed_[id].name), owed_[id].becomes("0")});
            states.push_back(owed_[id]);
        }
    }
    if (violation.needsLoops()) {
        const auto untils = std::ranges::count(violation.nodes, Op::Until, &ltl::Node::op);
        phase_ = declarations.add('m', "phase", static_cast<int>(untils) + 1);
        copying_.push_back(phase_.becomes("1"));
        returned_.push_back(phase_.is(phase_.highest));
        for (const Variable& original : states) {
            const Variable copy = declarations.add('m', "copy", original.highest);
            copying_.push_back(copy.becomes(original.name));
            returned_.push_back(fmt::format("({} == {})", copy.name, original.name));
        }
    }
}

void Monitor::addTruth(NodeId id, const std::vector<Variable>& states, Conditions& conditions,
                       Declarations& declarations) {
    const ltl::Node& node = violation_.nodes[id];
    Texts operands;
    for (const NodeId operand : node.operands) {
        operands.push_back(truth_[operand]);
    }
    const bool isConnective = node.op == Op::And || node.op == Op::Or;
    Text& truth = truth_[id];
    if (node.op == Op::Rigid) {
        truth = conditions.of(node.condition);
    } else if (node.op == Op::Fluent) {
        truth = states[node.observer].name;
    } else if (node.op == Op::Actions || (isConnective && std::ranges::count(operands, "") == 0)) {
        const Variable bit = declarations.add('m', "true_now");
        truth = bit.name;
        cleaning_.push_back(bit.becomes("0"));
        for (const model::ActionId action : node.actions) {
            marks_[action].push_back(bit.becomes("1"));
        }
        if (isConnective) {
            evaluation_.push_back(bit.becomes(node.op == Op::And ? all(operands) : any(operands)));
        }
    }
    truth = node.negated ? negation(truth) : truth;
}

std::vector<Monitor::Way> Monitor::ways(NodeId id) const {
    const std::vector<NodeId>& operands = violation_.nodes[id].operands;
    if (!truth_[id].empty()) {
        return {{{id}}};
    }
    std::vector<Way> alternatives;
    switch (violation_.nodes[id].op) {
    case Op::Or:
        std::ranges::transform(operands, std::back_inserter(alternatives), [](NodeId one) { return Way{{one}}; });
        return alternatives;
    case Op::Next:
        return {{{}, operands[0]}};
    case Op::Until:
        return {{{operands[1]}}, {{operands[0]}, id}};
    case Op::Release:
        return {{operands}, {{operands[1]}, id}};
    default:
        return {{operands}};
    }
}

Text Monitor::expand(NodeId id, const Text& onceMet) const {
    const Variable& needed = needed_[id];
    Texts options{sequence({negation(needed.name), onceMet})};
    for (const Way& way : ways(id)) {
        Texts conditions{needed.name};
        Texts effects{needed.becomes("0"), way.next ? owed_[*way.next].becomes("1") : onceMet};
        for (const NodeId part : way.now) {
            if (truth_[part].empty()) {
                effects.push_back(needed_[part].becomes("1"));
            } else {
                conditions.push_back(truth_[part]);
            }
        }
        effects.insert(effects.begin(), all(conditions));
        if (effects[0] != "false") {
            options.push_back(withinAtomic(effects));
        }
    }
    options.push_back(fmt::format("else -> goto {}", endLabel));
    return selection(options);
}

Text Monitor::beforeStep() const {
    return copying_.empty() ? "" : selection({"true", sequence({phase_.is(0), deterministic(copying_)})});
}

Text Monitor::afterStep() const {
    Texts statements{deterministic(evaluation_)};
    Texts debts;
    int awaited = 0;
    for (NodeId id = violation_.root + 1; id-- > 0;) {
        Text onceMet;
        if (violation_.needsLoops() && violation_.nodes[id].op == Op::Until) {
            onceMet = phase_.becomes(fmt::format("{} + {}", phase_.name, phase_.is(++awaited)));
        }
        if (needed_[id].highest > 0) {
            statements.push_back(expand(id, onceMet));
        }
        if (owed_[id].highest > 0) {
            debts.push_back(owed_[id].name);
        }
    }
    Texts last = cleaning_;
    last.push_back(fmt::format("assert({})", all({any(debts), returned_.empty() ? "true" : negation(all(returned_))})));
    statements.push_back(deterministic(last));
    return sequence(statements);
}

} // namespace partialmodel::exporting::promela
