#include "engine/liveness/events.hpp"

#include "engine/invariants/positions.hpp"

namespace partialmodel::engine {

using logic::Formula;
using ltl::NodeId;
using ltl::Op;

Events::Events(encode::StateCircuit& circuit)
    : circuit_(circuit), formulas_(circuit.formulas), violation_(circuit.task().violation()) {
    for (NodeId id = 0; violation_ != nullptr && id < violation_->nodes.size(); ++id) {
        add(violation_->nodes[id]);
    }
    const Formula needed =
        violation_ != nullptr ? needs(violation_->root, Frequency::Once) : ofProgress(*circuit.task().progress());
    violated_ = formulas_.both(needed, shownByState());
}

Formula Events::ofProgress(const model::Progress& progress) {
    const auto happens = [&](std::vector<model::ActionId> actions, bool isWanted) {
        std::ranges::sort(actions);
        return recurs(add({.op = Op::Actions, .actions = std::move(actions)}), isWanted);
    };
    std::vector<Formula> missed;
    for (const model::Progress::Goal& goal : progress.goals) {
        missed.push_back(formulas_.all(
            std::array{!happens(goal.actions, false), goal.onlyIf ? happens(*goal.onlyIf, true) : logic::always,
                       goal.unlessFinished ? !circuit_.atEnd(*goal.unlessFinished) : logic::always}));
    }
    return formulas_.any(missed);
}

Formula Events::needs(NodeId id, Frequency frequency) {
    if (const auto known = needs_.find({id, frequency}); known != needs_.end()) {
        return known->second;
    }
    const ltl::Node& node = violation_->nodes[id];
    const Formula needed = node.op == Op::Rigid               ? node.condition
                           : !violation_->isPropositional[id] ? needsOfTemporal(node, frequency)
                           : frequency == Frequency::Once     ? logic::always
                           : frequency == Frequency::Often    ? recurs(id, true)
                                                              : !recurs(negation(id), false);
    return needs_[{id, frequency}] = needed;
}

Formula Events::needsOfTemporal(const ltl::Node& node, Frequency frequency) {
    const Frequency atMostOften = std::min(frequency, Frequency::Often);
    const NodeId last = node.operands.back();
    if (node.op == Op::Next || node.op == Op::Until) {
        return needs(last, node.op == Op::Next ? frequency : atMostOften);
    }
    if (node.op == Op::Release) {
        const Formula left = frequency == Frequency::Always ? logic::never : needs(node.operands[0], frequency);
        const Formula released = left == logic::never ? left : formulas_.both(left, needs(last, frequency));
        return formulas_.either(released, needs(last, Frequency::Always));
    }
    // A disjunction always holds only if its propositions do together, or one of its other parts often does.
    std::vector<Formula> parts;
    ltl::Node noProposition{Op::And};
    for (const NodeId operand : node.operands) {
        if (node.op == Op::Or && frequency == Frequency::Always && violation_->isPropositional[operand]) {
            noProposition.operands.push_back(negation(operand));
        } else {
            parts.push_back(needs(operand, node.op == Op::And ? frequency : atMostOften));
        }
    }
    if (!noProposition.operands.empty()) {
        parts.push_back(
            !recurs(noProposition.operands.size() == 1 ? noProposition.operands[0] : add(noProposition), false));
    }
    return node.op == Op::And ? formulas_.all(parts) : formulas_.any(parts);
}

NodeId Events::add(ltl::Node node) {
    const auto [entry, isNew] = numbers_.emplace(node, nodes_.size());
    if (isNew) {
        nodes_.push_back(std::move(node));
    }
    return entry->second;
}

NodeId Events::negation(NodeId id) {
    if (!negations_.contains(id)) {
        ltl::Node node = nodes_[id];
        for (NodeId& operand : node.operands) {
            operand = negation(operand);
        }
        node.negated = node.isAtom() && !node.negated;
        node.condition = node.op == Op::Rigid ? !node.condition : node.condition;
        node.op = node.op == Op::And ? Op::Or : node.op == Op::Or ? Op::And : node.op;
        negations_[id] = add(std::move(node));
    }
    return negations_[id];
}

Formula Events::recurs(NodeId id, bool isWanted) {
    const auto [entry, isNew] = eventOf_.emplace(id, events_.size());
    Event& event = isNew ? events_.emplace_back(Event{id, circuit_.newBit()}) : events_[entry->second];
    (isWanted ? event.isWanted : event.isAvoided) = true;
    return event.recurs;
}

std::vector<Formula> Events::truthAfter(std::span<const model::ActionId> actions) const {
    const ltl::Violation none;
    return engine::truthAfter(actions, nodes_, violation_ != nullptr ? *violation_ : none, circuit_);
}

std::vector<Formula> Events::fold(const std::function<Formula(const ltl::Node&)>& atom, bool conjunctionsHold) const {
    std::vector<Formula> values;
    std::vector<Formula> parts;
    for (const ltl::Node& node : nodes_) {
        parts.clear();
        std::ranges::transform(node.operands, std::back_inserter(parts), [&](NodeId id) { return values[id]; });
        values.push_back(node.isAtom()          ? atom(node)
                         : node.op == Op::Rigid ? node.condition
                         : node.op == Op::Or    ? formulas_.any(parts)
                         : conjunctionsHold     ? formulas_.all(parts)
                                                : logic::never);
    }
    return values;
}

/// After a stop, the idle position is the only one. An event that names no action happens in each state that has it.
Formula Events::shownByState() {
    const std::vector<Formula> idle = truthAfter({});
    std::vector<bool> namesActions;
    for (const ltl::Node& node : nodes_) {
        namesActions.push_back(node.op == Op::Actions ||
                               std::ranges::any_of(node.operands, [&](NodeId id) { return namesActions[id]; }));
    }
    const Formula stuck = circuit_.stuck();
    std::vector<Formula> rules;
    for (const Event& event : events_) {
        rules.push_back(formulas_.implies(stuck, formulas_.same(event.recurs, idle[event.node])));
        rules.push_back(namesActions[event.node] ? logic::always : formulas_.implies(idle[event.node], event.recurs));
    }
    return formulas_.all(rules);
}

} // namespace partialmodel::engine
