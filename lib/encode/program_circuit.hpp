#pragma once

#include "encode/circuit.hpp"
#include "model/program/program.hpp"

namespace partialmodel::encode {

/// Builds the circuit of a network that has a program. A step of the circuit is one command, or an offer with its
/// acceptance, so an atomic sequence takes several. A formula sees its propositions change only between whole steps.
/// A cell has only the bits that its range needs.
class Circuit::ProgramEncoder {
public:
    ProgramEncoder(Circuit& circuit, const Budget& budget);

    void run(std::vector<Formula>& rules);

private:
    /// The cells' values after some statements, and the terms that have been worked out from them.
    struct View {
        std::map<program::CellId, Bits> written;
        std::unordered_map<program::TermId, Bits> known;
    };
    struct Changes {
        std::vector<Formula> set;
        std::vector<Formula> clear;
    };

    void addCells();
    const Bits& read(program::CellId cell, const View& view) const;
    Bits value(program::TermId term, View& view);
    Formula truth(program::TermId term, View& view) { return formulas_.any(value(term, view)); }
    void execute(const program::Command& command, Formula fires, View& view);
    void assign(const program::Statement& statement, View& view);

    std::vector<Formula> enabledCommands(Formula timeout);
    void findEnabled();
    void addChoice(std::vector<Formula>& rules);
    void addEffects();
    void addControl();
    void addObservers();

    Circuit& circuit_;
    logic::Formulas& formulas_;
    const program::Program& program_;
    const Budget& budget_;
    /// For each cell, the process whose place it is, or `none`.
    std::vector<program::ProcessId> placeOf_;
    /// Whether a process's place and the design allow each command.
    std::vector<Formula> present_;
    /// For each channel, its offers and its acceptances.
    std::vector<std::array<std::vector<program::CommandId>, 2>> handshakes_;
    /// For each acceptance, the offers that it matches, and when.
    std::map<program::CommandId, std::vector<std::pair<program::CommandId, Formula>>> matches_;
    Formula unstarted_ = logic::never;
    /// The claim has moved, and the others have not.
    Formula afterClaim_ = logic::never;
    Formula isFree_;
    Formula timeout_ = logic::never;
    Formula nextIsBetweenSteps_;
    /// By `Fault::Kind`.
    std::array<std::vector<Formula>, 3> faults_;
    /// The next value of each cell.
    View next_;
};

} // namespace partialmodel::encode
