// A program is processes that share variables and channels, as guarded commands over cells.
//
// A step starts with one enabled command of any process. `timeout` is 1 only if no command is enabled while it is 0.
// After a command that `keepsControl`, its process goes on within the same step for as long as it has an enabled one.
// An offer is enabled only together with an acceptance by another process, which follows it at once and takes over.
// If there is a claim, it moves first in each step, and then the others do if they can.

#pragma once

#include "logic/formula.hpp"
#include "model/program/terms.hpp"
#include "model/source.hpp"

#include <map>
#include <optional>
#include <unordered_map>

namespace partialmodel::program {

using ProcessId = std::uint32_t;
using CommandId = std::uint32_t;
using ChannelId = std::uint32_t;
using PlaceId = std::uint32_t;
using FaultId = std::uint32_t;
/// Stands for no process, channel, fault or the like.
inline constexpr std::uint32_t none = ~std::uint32_t{0};
/// The place of a process that has not been started, or is gone.
inline constexpr PlaceId absent = 0;

struct Cell {
    enum class Role : std::uint8_t {
        Variable,
        /// A process's place, or a part of a channel, or bookkeeping. A run does not show it.
        Hidden,
        /// It holds a value only within a command, or from an offer to its acceptance.
        Transient,
    };
    std::string name;
    model::IntegerType type;
    Role role = Role::Variable;
    /// It has no other values in any run.
    logic::Interval range;
    Integer initial = 0;
    /// If not empty, its first value depends on the design. `initial` is then one of these.
    std::vector<std::pair<Integer, logic::Formula>> starts;
    /// The process whose local variable it is.
    ProcessId owner = none;
    /// The cells of one array or record have the same.
    std::uint32_t group = none;
    /// Its entry in `Program::valueNames`.
    std::uint32_t naming = none;
    /// Transient cells with the same slot are never in use together.
    std::uint32_t slot = 0;
    /// Nothing that matters depends on it, so it is no part of a state.
    bool isDropped = false;
};

struct Fault {
    enum class Kind : std::uint8_t {
        /// It violates safety, and the run goes on.
        Assertion,
        /// It violates safety, and ends the run.
        Error,
        /// The program has no room for one more process, so what follows is unknown.
        Limit,
    };
    Kind kind = Kind::Error;
    /// A sentence without its full stop.
    std::string text;
    model::Location where;
    /// For a limit, the kind of process that ran out.
    std::uint32_t processKind = none;
};

/// Assigns `value` to `target`, which is a `Cell` or an `Element`. With a `fault`, it checks that `value` is true.
struct Statement {
    TermId target = falseTerm;
    TermId value = trueTerm;
    FaultId fault = none;

    bool isCheck() const { return fault != none; }
    auto operator<=>(const Statement&) const = default;
};

struct Command {
    enum class Kind : std::uint8_t { Plain, Send, Receive, Offer, Accept };

    ProcessId process = 0;
    PlaceId from = 0;
    PlaceId to = 0;
    logic::Formula designs;
    TermId guard = trueTerm;
    /// Each statement sees the ones before it.
    std::vector<Statement> body;
    bool keepsControl = false;
    Kind kind = Kind::Plain;
    ChannelId channel = none;
    /// The fields that it sends or receives, in the state before it.
    std::vector<TermId> message;
    /// Whether it looks at a channel in any other way than to add one last message or to take the first.
    bool inspectsChannels = false;
    /// The process that it starts.
    ProcessId starts = none;
    /// Every cycle of a process's places has such a command.
    bool closesLoop = false;
    /// The cells whose values nobody will read. An interpreter gives them their initial values again.
    std::vector<CellId> dead;
    std::string text;
    model::Location where;

    bool isHandshake() const { return kind == Kind::Offer || kind == Kind::Accept; }
};

struct Place {
    /// Its label, if it has one.
    std::string name;
    model::Location where;
    /// Whether a stop here is no deadlock.
    bool isEnd = false;
    /// Whether a process can be here in the middle of a step.
    bool isInsideStep = false;
    /// The commands that leave it.
    CommandId firstCommand = 0;
    CommandId lastCommand = 0;
};

struct Process {
    /// Distinct from every other's.
    std::string name;
    /// The name that its like share, and their number among such names.
    std::string kindName;
    std::uint32_t kind = 0;
    CellId place = 0;
    CellId pid = 0;
    std::vector<Place> places;
    /// A claim moves only if it is the program's `claim`.
    bool isClaim = false;
    model::Location where;
};

struct Channel {
    std::string name;
    std::uint32_t capacity = 0;
    bool isGlobal = true;
    /// Its length, and then for each field a cell for each message. A handshake has one transient cell for each field.
    CellId length = 0;
    std::uint32_t fields = 0;

    std::uint32_t slots() const { return std::max(capacity, 1U); }
    CellId field(std::uint32_t index) const { return length + 1 + index * slots(); }
};

/// Replaces a state by one that behaves alike. The values of the `keys` select what to write.
struct Table {
    using Writes = std::vector<std::pair<CellId, Integer>>;

    /// Their ranges fit in 64 bits together.
    std::vector<CellId> keys;
    std::unordered_map<std::uint64_t, std::uint32_t> rows;
    std::vector<Writes> writes;
};

class Code;

struct Program {
    Terms terms;
    std::vector<Cell> cells;
    /// Ordered by process and place.
    std::vector<Command> commands;
    std::vector<Process> processes;
    std::vector<Channel> channels;
    std::vector<Fault> faults;
    /// The names of values, such as those of an `mtype`.
    std::vector<std::map<Integer, std::string>> valueNames;
    /// The name of each group of cells.
    std::vector<std::string> groups;
    CellId timeout = 0;
    /// If it is not dropped, the first step only sets it. A formula then sees the start as its first position.
    CellId hasStarted = 0;

    // The rest is set by `prepare`, for one question.
    std::vector<TermId> propositions;
    ProcessId claim = none;
    bool reportsAssertions = true;
    std::vector<Table> tables;
    std::shared_ptr<const Code> code;
    /// The program as it was written.
    std::shared_ptr<const Program> source;

    /// The network of a program has an action for each command, and these three.
    CommandId startAction() const { return static_cast<CommandId>(commands.size()); }
    /// Only the claim moves.
    CommandId idleAction() const { return startAction() + 1; }
    /// In a circuit, which takes one command at a time, a process that is blocked gives up control.
    CommandId releaseAction() const { return startAction() + 2; }

    std::span<const Command> leaving(ProcessId process, PlaceId place) const {
        const Place& at = processes[process].places[place];
        return {commands.data() + at.firstCommand, commands.data() + at.lastCommand};
    }
    CommandId idOf(const Command& command) const { return static_cast<CommandId>(&command - commands.data()); }
    bool runs(ProcessId process) const { return !processes[process].isClaim || process == claim; }
    /// Whether any command has a check.
    bool canFail() const;
    bool counts(const Statement& check) const {
        return reportsAssertions || faults[check.fault].kind != Fault::Kind::Assertion;
    }
    /// Visits all that a statement reads, which includes the index of its target.
    void forEachRead(const Statement& statement, const std::function<void(const Term&)>& visit) const;
    /// The same for a command's guard and body.
    void forEachRead(const Command& command, const std::function<void(const Term&)>& visit) const;
    void forEachWrite(const Command& command, const std::function<void(const Term&)>& visit) const;
    /// A cell's value, by its name if it has one.
    std::string spell(CellId cell, Integer value) const;
};

/// The bits that a value of the range needs.
unsigned widthOf(logic::Interval range);
logic::Interval rangeOf(model::IntegerType type);

/// Drops the commands that no process reaches, orders the rest, and fills in what `Place` and `closesLoop` say.
void arrange(Program& program);

} // namespace partialmodel::program
