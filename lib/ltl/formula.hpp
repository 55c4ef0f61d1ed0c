#pragma once

#include "model/property.hpp"
#include "model/run.hpp"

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

/// A conjunct of a violation that speaks only of what happens infinitely often, such as the premise `[]<>a -> []<>b`.
/// It says "`settles` holds from some point on, or `recurs` holds infinitely often". Both are propositional.
struct Premise {
    NodeId node = 0;
    std::optional<NodeId> settles;
    std::optional<NodeId> recurs;
};

/// What a violating run satisfies: the negation of a property, with "not" only on the atoms.
struct Violation {
    std::vector<Node> nodes;
    NodeId root = 0;
    /// The observers are the network's processes from this one on.
    model::ProcessId firstObserver = 0;
    /// For each action, whether an atom or a fluent names it.
    std::vector<bool> sees;
    /// What each observer follows.
    std::vector<model::Fluent> fluents;
    /// For each node, whether it has no temporal operator in it.
    std::vector<bool> isPropositional;
    /// The root is the conjunction of these two lists. An automaton is exponential in the number of premises, so it
    /// follows only the `rest`, which is ascending, and the search for loops sees to the premises.
    std::vector<Premise> premises;
    std::vector<NodeId> rest;

    /// Without `Release`, every violation shows in a finite prefix, so fairness makes no difference.
    bool needsLoops() const { return uses(Op::Release); }
    /// Without `Next`, repeating a position changes nothing.
    bool countsSteps() const { return uses(Op::Next); }
    bool uses(Op op) const;
    /// If the node is "eventually x" or "always x", as `op` is `Until` or `Release`, then x.
    std::optional<NodeId> bodyOf(NodeId node, Op op) const;
    /// If the property is an invariant, `[]p` with a propositional p, then the node for "not p".
    std::optional<NodeId> badPosition() const;
};

/// Negates a property, and adds to the network a process for each fluent. As processes, fluents are part of the state
/// for every engine, and of the network's invariants.
Violation observe(model::Network& network, const model::Temporal& property);

/// A run of the network as it was before `observe`, or with other observers, with the moves of this violation's.
model::Run withObservers(const Violation& violation, const model::Run& run);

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
