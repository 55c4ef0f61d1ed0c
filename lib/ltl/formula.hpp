#pragma once

#include "model/property.hpp"

namespace partialmodel::ltl {

using NodeId = std::uint32_t;

enum class Op : std::uint8_t { Rigid, Fluent, Actions, And, Or, Next, Until, Release };

struct Node {
    Op op = Op::Rigid;
    /// Earlier nodes.
    std::vector<NodeId> operands;
    /// For `Rigid`, which also stands for true and false.
    logic::Formula condition;
    /// For `Fluent`: the process that is in state 1 while the fluent is true.
    model::ProcessId observer = 0;
    std::vector<model::ActionId> actions;
    /// For `Fluent` and `Actions`.
    bool negated = false;

    bool isAtom() const { return op == Op::Fluent || op == Op::Actions; }
    auto operator<=>(const Node&) const = default;
};

/// What a violating run satisfies: the negation of a property, with "not" only on the atoms.
struct Violation {
    std::vector<Node> nodes;
    NodeId root = 0;
    /// The observers are the network's processes from this one on.
    model::ProcessId firstObserver = 0;
    /// For each action, whether an atom or a fluent names it.
    std::vector<bool> sees;

    /// Without `Release`, every violation shows in a finite prefix, so fairness makes no difference.
    bool needsLoops() const { return uses(Op::Release); }
    /// Without `Next`, repeating a position changes nothing.
    bool countsSteps() const { return uses(Op::Next); }
    bool uses(Op op) const;
};

/// Negates a property, and adds to the network a process for each fluent. As processes, fluents are part of the state
/// for every engine, and of the network's invariants.
Violation observe(model::Network& network, const model::Temporal& property);

/// The truth of every node when one position repeats for ever, as it does after a run stops. `Logic` gives the truth
/// of the nodes without operands, and `both` and `either`.
template <class Logic>
auto truthWhenIdle(const Violation& violation, Logic logic) {
    std::vector<decltype(logic.leaf(Node{}))> truth;
    for (const Node& node : violation.nodes) {
        auto value = node.operands.empty() ? logic.leaf(node) : truth[node.operands.back()];
        if (node.op == Op::And || node.op == Op::Or) {
            for (const NodeId operand : node.operands) {
                value = node.op == Op::And ? logic.both(value, truth[operand]) : logic.either(value, truth[operand]);
            }
        }
        truth.push_back(value);
    }
    return truth;
}

} // namespace partialmodel::ltl
