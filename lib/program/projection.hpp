#pragma once

#include "model/program/program.hpp"
#include "support/budget.hpp"

#include <set>

namespace partialmodel::program {

/// The state space of a few cells, when all others can have any value at any time. It has every combination of their
/// values that a run has. An edge says what is left of a command once those values are filled in.
class Projection {
public:
    using Values = std::vector<Integer>;
    struct Edge {
        CommandId command;
        /// `none` after a fault that is certain.
        std::uint32_t to;
        TermId guard;
        /// A check with the fault `assumed` says under which condition the tracked cells get their new values.
        std::vector<Statement> body;
        std::vector<TermId> message;
    };
    static constexpr FaultId assumed = none - 1;

    /// What makes a projection smaller.
    struct Shortcuts {
        /// For a command, tracked cells that it treats as any others. It leaves them at their initial values.
        std::map<CommandId, std::vector<CellId>> hidden;
        /// If its keys are tracked, it is applied after each command that hides nothing.
        std::optional<Table> deadCells;
    };

    /// `terms` is a copy of the program's, which gets the new ones. `cells` must have the places of the processes that
    /// write any of them. Throws `Interrupted` if a cell can get too many values.
    Projection(const Program& program, Terms& terms, const std::set<CellId>& cells,
               const std::set<ProcessId>& processes, const Budget& budget, Shortcuts shortcuts);

    /// The key of a state in a `Table` whose keys are the tracked cells.
    std::uint64_t keyOf(const Values& state) const;
    std::size_t indexOf(CellId cell) const { return index_[cell]; }

    std::vector<CellId> tracked;
    std::vector<Values> states;
    std::vector<std::vector<Edge>> edges;

private:
    std::uint64_t extended(std::uint64_t key, CellId cell, Integer value) const;
    std::uint32_t number(const Values& state);
    void addStarts(Values state, std::size_t index);
    void follow(std::uint32_t from, const Command& command);
    void execute(std::uint32_t from, std::size_t position, Edge edge, Values state);
    void clearDeadCells(Values& state) const;
    logic::Interval rangeIn(const Command& command, CellId cell);
    TermId residual(TermId term, const Values& state);

    const Program& program_;
    Terms& terms_;
    const Budget& budget_;
    std::vector<std::uint32_t> index_;
    std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
    Shortcuts shortcuts_;

    /// The places in a state of the cells that the command in hand hides.
    std::vector<std::uint32_t> hiddenNow_;
    /// For each acceptance, what the offers that it can match may send.
    std::map<CommandId, std::map<CellId, logic::Interval>> offered_;
    const Values* current_ = nullptr;
    Rewriter rewriter_;
};

} // namespace partialmodel::program
