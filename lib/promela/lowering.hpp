#pragma once

#include "promela/population.hpp"

namespace partialmodel::promela {

inline constexpr std::size_t maxCells = 500'000;
/// Commands and their statements, together.
inline constexpr std::size_t maxProgramSize = 5'000'000;

/// Turns a tree into a program, with a process for each slot of the population.
class Lowering {
public:
    using TermId = program::TermId;
    /// The decisions that give global variables their first values, by the variables' names.
    using Decided = std::map<std::string, logic::VariableId>;

    Lowering(const Tree& tree, const std::vector<Flow>& flows, const Population& population, const Decided& decided,
             model::PartialModel& model, const Budget& budget);

    /// These three give terms for properties.
    TermId proposition(const Expression& expression);
    /// That some process is at a place with this mark. Of the claims, only the one given counts.
    TermId someoneAt(bool Flow::Place::*mark, program::ProcessId claim = program::none);
    TermId isMatched(program::ProcessId claim);

    program::Program program;

private:
    using CellId = program::CellId;
    using Command = program::Command;
    using ProcessId = program::ProcessId;
    using Commands = std::vector<Command>;

    /// The cells of a variable. Each scalar field of an array of records is one array.
    struct Storage {
        CellId first = 0;
        std::uint32_t count = 0;
        /// If each of its cells starts with a channel of its own.
        program::ChannelId firstChannel = program::none;
        std::vector<Storage> fields;
    };
    /// What a reference names.
    struct Target {
        const Variable* variable;
        const Storage* storage;
        /// Among the storage's cells or, for an array as a whole, among its rows.
        TermId offset;
        bool isArray;
    };
    struct Instance {
        std::size_t kind;
        std::size_t slot;
        CellId exists = 0;
        CellId priority = 0;
        bool hasFixedPid = false;
        std::map<const Variable*, Storage> locals;
    };
    /// A channel that an expression can name, and when it does.
    struct Candidate {
        program::ChannelId channel;
        TermId isNamed;
    };
    /// A field of a pattern.
    struct Pattern {
        std::optional<TermId> required;
        TermId target = program::falseTerm;
        /// Those of the target's indices.
        std::vector<program::Statement> checks;
    };

    // Cells and first values, in "lower_data.cpp".
    CellId addCell(std::string name, model::IntegerType type, program::Cell::Role role,
                   ProcessId owner = program::none);
    Storage allocate(const Variable& variable, const std::vector<std::string>& prefixes,
                     std::vector<std::uint32_t> groups, ProcessId owner);
    void addChannel(const Variable& variable, const std::string& name, ProcessId owner);
    void addInstance(std::size_t kind, std::size_t slot);
    void forEachFirstValue(const Variable& variable, const Storage& storage,
                           const std::function<void(CellId, TermId)>& visit);
    void initialise(const Variable& variable, const Storage& storage);
    void decide(CellId cell, logic::VariableId decision);

    // Expressions, in "lower_expressions.cpp". They add to `checks_` what must hold for them to have a value.
    TermId value(const Expression& expression);
    TermId applied(const Expression& expression);
    TermId builtin(const Expression& expression);
    TermId remote(const Expression& expression);
    Target resolve(const Expression& reference, ProcessId owner);
    TermId cellOf(const Target& target) {
        return terms_.element(target.storage->first, target.storage->count, target.offset);
    }
    TermId read(const Target& target);
    Target scalar(const Expression& reference, ProcessId owner);
    void flatten(const Target& target, std::vector<Target>& scalars);
    std::vector<TermId> values(std::span<const Expression> expressions);
    TermId hasPid(ProcessId process, TermId pid);
    TermId later(std::function<TermId()> work);
    program::FaultId fault(std::string text, Location where, program::Fault::Kind kind = program::Fault::Kind::Error);
    void require(TermId condition, program::FaultId otherwise);
    [[noreturn]] void fail(Location where, std::string message) const {
        model_.sources.fail(where, std::move(message));
    }

    // Channels, in "lower_channels.cpp".
    std::vector<Candidate> candidates(const Expression& channel);
    std::vector<Pattern> patterns(std::span<const Expression> expressions);
    TermId matches(const program::Channel& channel, std::uint32_t slot, const std::vector<Pattern>& pattern);
    std::vector<TermId> matchesBySlot(const program::Channel& channel, const std::vector<Pattern>& pattern,
                                      bool anySlot);
    TermId firstTrue(std::span<const TermId> tests, Integer first, TermId otherwise);
    TermId channelTest(const Expression& expression);
    void lowerTransfer(const Flow::Option& option, const Command& blank, Commands& commands);
    void send(Command& command, const Step& step, const std::vector<TermId>& message);
    void receive(Command& command, const Step& step, const std::vector<Pattern>& pattern);
    TermId hasPartner(const Command& offer);

    // Commands, in "lower_statements.cpp".
    void lowerProcess(ProcessId id);
    void lowerPlace(std::uint32_t place, const Command& blank);
    Commands lowerOption(const Flow::Option& option, Command blank, bool mustPass);
    void lowerRun(const Step& step, const Command& blank, Commands& commands);
    void assign(const Step& step, Command& command);
    Command failing(Command blank, TermId guard, std::vector<program::Statement> checks);
    TermId takeChecks(const Command& blank, Commands& commands);
    void add(Command command);
    TermId isEnabled(ProcessId process);
    void applyPriorities();

    const Tree& tree_;
    const std::vector<Flow>& flows_;
    const Population& population_;
    const Decided& decided_;
    model::PartialModel& model_;
    const Budget& budget_;
    program::Terms& terms_ = program.terms;
    std::map<const Variable*, Storage> globals_;
    std::vector<Instance> instances_;
    /// For each kind, its first process.
    std::vector<ProcessId> firstOfKind_;
    /// The channels that can be the value of a variable other than their own.
    std::vector<program::ChannelId> passedChannels_;
    CellId processCount_ = 0;
    CellId lastMover_ = 0;
    CellId position_ = 0;
    std::map<std::pair<Location, std::string>, program::FaultId> faults_;
    std::size_t size_ = 0;
    /// The work for each `Pending` term, and whether it has begun.
    std::vector<std::pair<std::function<TermId()>, bool>> pending_;
    program::Rewriter resolver_;
    /// For each channel, the commands that accept on it.
    std::map<program::ChannelId, std::vector<std::size_t>> acceptances_;
    std::map<ProcessId, TermId> enabled_;
    /// The commands that are not in the middle of a d_step, which priorities can hold back.
    std::vector<std::size_t> preemptible_;

    ProcessId current_ = program::none;
    std::vector<program::Statement> checks_;
    /// When the operand in hand is evaluated at all.
    TermId given_ = program::trueTerm;
    bool hasInspected_ = false;
};

} // namespace partialmodel::promela
