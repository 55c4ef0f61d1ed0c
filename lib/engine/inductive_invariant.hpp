#pragma once

#include "encode/circuit.hpp"
#include <map>

namespace partialmodel::engine {

/// Weights on locations whose sum no step changes. The starts, and locations not listed, weigh 0, so the sum is 0 in
/// every reachable state.
struct LinearInvariant {
    struct Term {
        model::ProcessId process;
        model::StateId state;
        std::int64_t weight;
    };
    /// Ordered by process and state.
    std::vector<Term> terms;
};

/// An order on the states of a network, and paths that lead down it. One state is below another if the first process,
/// in `order`, whose heights differ is lower in it. See "engine/liveness/descent.cpp".
struct Ranking {
    std::vector<model::ProcessId> order;
    /// By process and location.
    std::vector<std::vector<std::uint32_t>> heights;
    std::vector<std::vector<model::ActionId>> paths;
};

/// The evidence for a proof, in no engine's encoding. In the designs that were asked about, it holds at the start, each
/// step that does not lead to ERROR keeps it, and it allows no violation.
struct InductiveInvariant {
    /// Makes the variables: the decisions, the location of each of the task's processes, and whether the rest of a
    /// violating run must satisfy each node of the task's formula.
    explicit InductiveInvariant(const encode::Task& task);

    logic::VariableId location(model::ProcessId process) const { return firstLocation + process; }
    logic::VariableId owes(ltl::NodeId node) const { return firstOwed + node; }

    logic::Formulas formulas;
    logic::VariableId firstLocation = 0;
    logic::VariableId firstOwed = 0;
    /// The invariant is the conjunction of these. A solver finds it hard to see that a step keeps a sum that is written
    /// as a formula, so the sums stay apart.
    logic::Formula holds;
    std::vector<LinearInvariant> sums;
    /// For liveness under fair choice.
    std::optional<Ranking> ranking;
    /// For a program, the variables of its state, by the names that a certificate gives them.
    std::map<logic::VariableId, std::string> names;
};

using SharedInvariant = std::shared_ptr<const InductiveInvariant>;

/// An invariant that is given over a circuit's bits. For a formula, pass the whole circuit as well.
SharedInvariant fromCircuit(const encode::StateCircuit& circuit, logic::Formula holds,
                            std::vector<LinearInvariant> sums, const Budget& budget,
                            const encode::Circuit* whole = nullptr);

/// The invariant of a network whose states were merged, for the task on the original. `classesOf` gives the merged
/// state of each of a process's own, or nothing if the process is unchanged.
SharedInvariant unmerged(const InductiveInvariant& invariant, const encode::Task& original,
                         const std::function<std::span<const model::StateId>(model::ProcessId)>& classesOf,
                         const Budget& budget);

} // namespace partialmodel::engine
