#pragma once

#include "model/program/code.hpp"
#include "model/run.hpp"
#include "model/successor.hpp"

namespace partialmodel::program {

using logic::DesignSet;

/// What a step of a prepared program means, on packed states. It is the part of `model::Interpreter` for programs, and
/// treats sets of designs in the same way. It allocates nothing once its buffers have grown.
///
/// A step's action is its first command. In a run, its moves are all its commands, each as the effect `command + 1`.
/// A step with a fault leads back to its source. After a failed assertion there is also the step that goes on.
class Machine {
public:
    using DesignsOf = std::function<DesignSet(logic::Formula)>;

    /// It keeps references. For one design, whose sets are all constants, it needs no space.
    Machine(const Program& program, const DesignsOf& designsOf, logic::DesignSpace* space, const Budget& budget);
    Machine(const Program& program, const logic::Evaluation& design, const Budget& budget);

    std::size_t words() const { return words_; }
    Integer value(const Word* state, CellId cell) const { return code_.fields[cell].read(state); }
    PlaceId place(const Word* state, ProcessId process) const { return processes_[process].place.read(state); }
    bool holds(const Word* state, std::size_t proposition) const;
    /// Whether a stop here is no deadlock.
    bool finished(const Word* state) const;

    void forEachStart(DesignSet designs, const std::function<void(const Word*, DesignSet)>& visit) const;
    /// The steps from a state, or those that one process starts without a timeout. They last until the next call.
    /// Throws `Interrupted` if one meets the limit on processes, unless `reportsLimits` is set.
    std::span<const model::Successor> expand(const Word* state, DesignSet designs, ProcessId only = none);
    /// The steps that consist of just these moves.
    std::span<const model::Successor> follow(const Word* state, DesignSet designs, std::span<const model::Move> moves);

    // About the last expansion.
    const Word* target(std::size_t index) const { return targets_.data() + index * words_; }
    CommandId action(std::size_t index) const { return successors_[index].action; }
    FaultId fault(std::size_t index) const { return endings_[index].fault; }
    std::vector<model::Move> moves(std::size_t index) const;
    bool involves(std::size_t index, ProcessId process) const;
    /// A bit for each process that takes part. There must be at most 64.
    std::uint64_t movers(std::size_t index) const;
    /// The designs in which something could move. A step that never ends has no successor, but is no stop.
    DesignSet moving() const { return moving_; }
    /// Whether each of the designs has a successor, and none has a fault.
    bool goesOnIn(DesignSet designs) const {
        for (const model::Successor& successor : successors_) {
            if (successor.failing) {
                return false;
            }
            designs = minus(designs, successor.designs);
        }
        return designs == logic::noDesigns;
    }

    /// What all expansions have cost, in the units of a budget.
    std::size_t work() const { return work_; }

    /// Applies the tables in use to a state. Every target has been through it.
    void canonicalise(Word* state);
    struct TableUse {
        const Table* table;
        bool hasChangedState = false;
    };
    /// At first the program's own.
    std::vector<TableUse> tables;
    bool reportsLimits = false;

private:
    struct Entry {
        Code::Compiled code;
        DesignSet designs;
        CommandId command;
        /// For an offer or an acceptance.
        ChannelId channel;
        bool keepsControl;
        bool closesLoop;
    };
    struct ProcessTable {
        Field place;
        /// For each place, where its entries begin, and where its acceptances do.
        std::vector<std::uint32_t> first;
    };
    /// A command of a step, and the link of the one before it.
    struct Link {
        CommandId command;
        std::uint32_t previous;
    };
    /// A step so far.
    struct Path {
        DesignSet designs;
        std::uint32_t link = none;
        std::uint32_t length = 0;
        CommandId action = none;
        ProcessId process = none;
    };
    struct Ending {
        std::uint32_t link;
        std::uint32_t length;
        FaultId fault;
    };

    DesignSet both(DesignSet a, DesignSet b) const {
        return a == logic::allDesigns ? b : b == logic::allDesigns ? a : space_->both(a, b);
    }
    DesignSet either(DesignSet a, DesignSet b) const {
        return a == logic::noDesigns || a == b ? b : b == logic::noDesigns ? a : space_->either(a, b);
    }
    DesignSet minus(DesignSet a, DesignSet b) const {
        return b == logic::noDesigns ? a : a == b || a == logic::noDesigns ? logic::noDesigns : space_->minus(a, b);
    }
    bool isEnabled(const Entry& entry, Word* frame) const;
    void copy(const Word* from, Word* to, std::size_t count) const;
    Word* nextTarget();

    void expandWithClaim(DesignSet designs);
    DesignSet expandSystem(const Path& path);
    DesignSet advance(Word* frame, ProcessId process, const Path& path);
    DesignSet handshake(const Entry& offer, const Word* frame, ProcessId sender, Path path);
    bool perform(const Entry& entry, Word* frame, Path& path);
    void take(const Entry& entry, const Word* frame, ProcessId process, Path path);
    void finishAtomicSequences();
    DesignSet notYetSeen(const Word* state, const Path& path);
    void emit(const Path& path, FaultId fault = none);

    const Program& program_;
    const Code& code_;
    logic::DesignSpace* space_;
    const Budget& budget_;
    std::size_t words_;
    std::vector<Entry> entries_;
    std::vector<ProcessTable> processes_;
    /// The processes that are no claim.
    std::vector<ProcessId> movers_;
    /// For each channel, the processes that can accept on it.
    std::vector<std::vector<ProcessId>> acceptors_;
    std::vector<std::pair<CellId, std::vector<std::pair<Integer, DesignSet>>>> decided_;

    std::size_t work_ = 0;
    const Word* origin_ = nullptr;
    std::optional<std::span<const model::Move>> script_;
    DesignSet moving_ = logic::noDesigns;
    std::vector<model::Successor> successors_;
    std::vector<Ending> endings_;
    std::vector<Word> targets_;
    std::vector<Link> links_;
    /// The steps that are in an atomic sequence, and their states.
    std::vector<Path> pending_;
    std::vector<Word> pendingStates_;
    /// The states at the loops of a long step.
    IndexTable seenIndex_;
    std::vector<Word> seenStates_;
    std::vector<DesignSet> seenDesigns_;
    /// Frames.
    std::vector<Word> source_;
    std::vector<Word> current_;
    std::vector<Word> offered_;
    mutable std::vector<Word> observed_;
    std::vector<std::pair<Path, std::size_t>> afterClaim_;
    std::vector<Word> claimStates_;
};

} // namespace partialmodel::program
