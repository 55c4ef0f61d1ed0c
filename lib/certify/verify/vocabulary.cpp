#include "certify/verify/vocabulary.hpp"

#include <array>

namespace partialmodel::proof {

Vocabulary::Vocabulary(const Subject& subject, const model::Property& property)
    : formulas(subject.network.formulas), firstProcess(subject.decisions.size()),
      firstFluent(firstProcess + subject.processes.size()) {
    for (std::size_t id = 0; id < subject.decisions.size(); ++id) {
        names.add("decision " + subject.decisions[id]);
    }
    for (std::size_t id = 0; id < subject.processes.size(); ++id) {
        add("process " + subject.processes[id], {0, static_cast<int>(subject.network.processes[id].states.size()) - 1});
    }
    if (const auto* temporal = property.as<model::Temporal>()) {
        for (const model::Fluent& fluent : monitor.emplace(*temporal).fluents) {
            add("fluent " + fluent.name, {0, 1});
        }
        owed.assign(monitor->nodes.size(), logic::never);
        for (const std::uint32_t node : monitor->owable) {
            owed[node] = formulas.equals(add("owes " + std::to_string(node), {0, 1}), 1);
        }
    }
}

logic::VariableId Vocabulary::add(const std::string& name, logic::Interval values) {
    names.add(name);
    return formulas.addVariable(values);
}

Formula Vocabulary::read(const std::vector<Invariant::Node>& nodes, const Budget& budget) {
    std::vector<Formula> known{logic::always};
    std::vector<Formula> parts;
    for (const Invariant::Node& node : nodes) {
        budget.tick(8 + node.operands.size());
        parts.clear();
        for (const std::int64_t operand : node.operands) {
            if (operand == 0 || std::abs(operand) >= std::ssize(known)) {
                throw Refusal("a node of the invariant has an operand that is not an earlier node");
            }
            parts.push_back(operand < 0 ? !known[-operand] : known[operand]);
        }
        known.push_back(node.variable.empty() ? formulas.all(parts)
                                              : formulas.within(names.find(node.variable), {node.low, node.high}));
    }
    return known.back();
}

std::vector<Invariant::Node> Vocabulary::write(Formula formula) const {
    std::vector<Invariant::Node> nodes;
    std::vector<int> numbers(formulas.size());
    const auto numberOf = [&](Formula part) { return part.negated() ? -numbers[part.node()] : numbers[part.node()]; };
    for (const Formula part : formulas.cone(std::array{formula})) {
        Invariant::Node& node = nodes.emplace_back();
        numbers[part.node()] = static_cast<int>(nodes.size());
        if (formulas.isAtom(part)) {
            const logic::Atom& atom = formulas.atom(part);
            node = {names[atom.variable], atom.values.low, atom.values.high};
        }
        for (const Formula operand : formulas.operands(part)) {
            node.operands.push_back(numberOf(operand));
        }
    }
    if (formula.negated()) {
        nodes.push_back({.operands = {numberOf(formula)}});
    }
    return nodes;
}

} // namespace partialmodel::proof
